// Calls the admin API, for the world that the page's address names. The token lives as long as the tab.

const login = document.querySelector('#login');
const world = new URLSearchParams(location.search).get('world');

/** Trades the code in a link for the token. */
async function followLink() {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  await send('map/login', {method: 'POST', body: JSON.stringify({code})})
    .then(response => response.json())
    .then(({token, error}) => token ? useToken(token) : refuse(error), error => refuse(error.message));
}

const send = (url, options) => fetch(url, options).catch(() => Promise.reject(new Error('The server does not answer.')));

function refuse(reason) {
  Object.assign(login.querySelector('#refused'), {textContent: reason, hidden: false});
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
  const response = await send(`api/${route}?${query}`, {method, headers: {Authorization: `Bearer ${sent}`}});
  if (response.status === 401 && sent === sessionStorage.getItem('token')) {
    sessionStorage.removeItem('token');
    refuse('The server refused that token.');
  }
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const get = async (route, parameters) => (await request('GET', route, parameters)).json();

export const sleep = millis => new Promise(resolve => setTimeout(resolve, millis));

await followLink();
addEventListener('hashchange', followLink);
login.querySelector('form').addEventListener('submit', event => {
  event.preventDefault();
  useToken(event.target.elements.token.value);
  event.target.reset();
});
