// Who the player is, and what they are told when they cannot play. A token lives as long as the tab.

const dialog = document.querySelector('#login');
const form = dialog.querySelector('form');

const REASONS = {
  UNREACHABLE: 'Cannot reach the server. It may be down, or refuse pages from this address: see its log.',
  LOST: 'The connection was lost.',
  BAD_SERVER: 'The server sent something that this page cannot read.',
  BAD_TOKEN: 'The server refused the login.',
  UNKNOWN_WORLD: 'You cannot enter that world.',
  SERVER_FULL: 'The server is full.',
  OVERLOADED: 'The server is too busy.',
  REPLACED: 'You have logged in somewhere else.',
  KICKED: 'You were kicked.',
  BANNED: 'You are banned.',
  SERVER_STOPPING: 'The server has stopped.',
};

/** Resolves to the token or the name for a Login. It asks, if neither the link nor the tab has one. */
export async function credentials() {
  const link = new URLSearchParams(location.hash.slice(1));
  history.replaceState(null, '', location.pathname + location.search);
  addEventListener('hashchange', () => location.reload());
  if (link.has('token')) sessionStorage.setItem('login', link.get('token'));
  if (link.has('code')) {
    const {token, error} = await fetch('play/login', {method: 'POST', body: JSON.stringify({code: link.get('code')})})
      .then(response => response.json())
      .catch(() => ({error: REASONS.UNREACHABLE}));
    if (token) sessionStorage.setItem('login', token);
    else await stop(error, '', true);
  }
  const login = sessionStorage.getItem('login') ?? await stop('Log in to Loam', '', true);
  return login.length > 32 ? {token: login} : {name: login};
}

export function ended(reason, detail) {
  if (reason === 'BAD_TOKEN') sessionStorage.removeItem('login');
  return stop(REASONS[reason] ?? 'The server ended the connection.', detail, reason === 'BAD_TOKEN');
}

/** Says why there is no playing. It never resolves: the way on is to load the page again. */
export function stop(heading, detail, asksForToken = false) {
  document.exitPointerLock();
  dialog.querySelector('h1').textContent = heading;
  dialog.querySelector('#detail').textContent = detail;
  Object.assign(form.querySelector('fieldset'), {hidden: !asksForToken, disabled: !asksForToken});
  form.querySelector('button').textContent = asksForToken ? 'Log in' : 'Try again';
  dialog.showModal();
  return new Promise(() => {});
}

dialog.addEventListener('cancel', event => event.preventDefault());
form.addEventListener('submit', event => {
  event.preventDefault();
  const typed = form.elements.login.value.trim();
  if (typed) sessionStorage.setItem('login', typed);
  location.reload();
});
