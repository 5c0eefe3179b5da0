// Calls the admin API, for the world that the page's address names. The token lives as long as the tab.

const login = document.querySelector('#login');
const world = new URLSearchParams(location.search).get('world');

function takeTokenFromAddress() {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (token !== null) {
    history.replaceState(null, '', location.pathname + location.search);
    useToken(token);
  }
}

function useToken(token) {
  sessionStorage.setItem('token', token.trim());
  login.close();
}

/** Every call that needs a token waits here until there is one. */
async function token() {
  while (sessionStorage.getItem('token') === null) {
    if (!login.open) login.showModal();
    await new Promise(resolve => login.addEventListener('close', resolve, {once: true}));
  }
  return sessionStorage.getItem('token');
}

/** Resolves to the response, or throws the server's reason. */
export async function request(method, route, parameters = {}) {
  const query = new URLSearchParams(world === null ? parameters : {world, ...parameters});
  const sent = await token();
  const response = await fetch(`api/${route}?${query}`, {method, headers: {Authorization: `Bearer ${sent}`}})
    .catch(() => Promise.reject(new Error('The server does not answer.')));
  if (response.status === 401 && sent === sessionStorage.getItem('token')) {
    sessionStorage.removeItem('token');
    login.querySelector('#refused').hidden = false;
  }
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const get = async (route, parameters) => (await request('GET', route, parameters)).json();

export const sleep = millis => new Promise(resolve => setTimeout(resolve, millis));

takeTokenFromAddress();
addEventListener('hashchange', takeTokenFromAddress);
login.querySelector('form').addEventListener('submit', event => {
  event.preventDefault();
  useToken(event.target.elements.token.value);
  event.target.reset();
});
