// One player's connection: login, credit, requests, and following a cluster from server to server. Nothing in this
// folder draws or touches the page.

import {decode, encode, nameOf} from './wire.js';
import {World} from './world.js';

const PROTOCOL_VERSION = 1;
const RETRY_FOR_MILLIS = 30_000;
const MAX_PAUSE_MILLIS = 1000;

/** A server is pinged every second, so this many seconds of silence mean that it is gone. */
const PATIENCE_SECONDS = {alone: 30, inCluster: 5};

/** The ends after which another server of a cluster is worth a try. */
const PASSING = ['UNREACHABLE', 'LOST', 'SERVER_STOPPING', 'OVERLOADED'];

export class Client {
  /** These are set by each Welcome, and the world is then a new one. */
  welcome;
  world;
  rendering;

  pingMillis;

  #firstUrl;
  #login;
  #listener;
  #socket;
  #playing = false;
  #pose;
  #correction = 0;
  #requests = new Map();
  #lastRequest = 0n;
  #others = [];
  #redirect;
  #attempts = 0;
  #lostAtMillis;
  #silentSeconds = 0;
  #clock = setInterval(() => this.#tick(), 1000);

  /**
   * Logs in with the fields of a Login. The listener has onWelcome(), onViewComplete(), onCorrection(correction),
   * onReconnecting(), and onEnd(reason, detail), whose reason is a Disconnect's, or UNREACHABLE, LOST or BAD_SERVER.
   */
  constructor(url, login, listener) {
    this.#firstUrl = url;
    this.#login = {protocolVersion: PROTOCOL_VERSION, ...login};
    this.#listener = listener;
    this.#open(url);
  }

  get playing() {
    return this.#playing;
  }

  move(pose) {
    this.#pose = pose;
    this.#send('move', {pose, correction: this.#correction});
  }

  /** Resolves to {status, detail}: an EditResult's, or LOST if the edit may or may not have been made. */
  edit(changes) {
    return this.#ask('edit', {changes});
  }

  /** Asks something of a game module, and resolves as an edit does. */
  request(channel, payload = new Uint8Array()) {
    return this.#ask('gameRequest', {channel, payload});
  }

  #open(url) {
    try {
      this.#socket = new WebSocket(url);
    } catch (error) {
      return this.#ended('UNREACHABLE', error.message); // Such as ws: from a page that came by https:.
    }
    const socket = this.#socket;
    this.#silentSeconds = 0;
    socket.binaryType = 'arraybuffer';
    socket.onclose = () => this.#ended(this.#playing ? 'LOST' : 'UNREACHABLE');
    socket.onopen = () => socket.send(encode('login', this.#nextLogin()));
    socket.onmessage = ({data}) => {
      this.#silentSeconds = 0;
      try {
        for (const {case: kind, value} of decode(new Uint8Array(data))) this.#handle(kind, value);
      } catch (error) {
        this.#ended('BAD_SERVER', error.message);
      }
    };
  }

  /** The server knows where a player was, but one who may teleport has to say so, or is taken at their word. */
  #nextLogin() {
    const login = {...this.#login, token: this.#redirect?.token || this.#login.token};
    if (!this.welcome) return login;
    if (!this.welcome.scopes.includes('teleport')) return {...login, world: '', start: undefined};
    const world = this.#redirect?.world ?? this.welcome.world.name;
    return {...login, world, start: world === this.welcome.world.name ? this.#pose : undefined};
  }

  #handle(kind, message) {
    switch (kind) {
      case 'welcome':
        this.welcome = message;
        this.world = new World(message.world);
        this.rendering = message.rendering;
        this.#pose = message.pose;
        this.#playing = true;
        this.#correction = this.#attempts = 0;
        this.#redirect = undefined;
        return this.#listener.onWelcome();
      case 'mark':
        return this.#send('credit', {mark: message.id});
      case 'viewComplete':
        return this.#listener.onViewComplete();
      case 'correction':
        this.#correction = message.number;
        this.#pose = message.pose;
        return this.#listener.onCorrection(message);
      case 'editResult':
        return this.#answer(message.id, nameOf('EditResult.Status', message.status), message.detail);
      case 'pong':
        this.pingMillis = performance.now() - Number(message.id) / 1000;
        return;
      case 'limits':
        return Object.assign(this.welcome.limits, message);
      case 'rendering':
        this.rendering = message;
        return;
      case 'servers':
        this.#others = message.others.map(other => other.websocketUrl);
        return;
      case 'redirect':
        this.#redirect = {world: message.world, token: message.token || this.#redirect?.token};
        return this.#ended('OVERLOADED', 'the servers send the player round in a circle', message.to.websocketUrl);
      case 'disconnect':
        return this.#ended(nameOf('Disconnect.Reason', message.reason), message.detail);
      default:
        return this.world?.apply(kind, message);
    }
  }

  #send(kind, message) {
    if (this.#playing) this.#socket.send(encode(kind, message, this.welcome.visit));
  }

  #ask(kind, message) {
    const id = ++this.#lastRequest;
    this.#send(kind, {id, ...message});
    return new Promise(resolve => this.#playing ? this.#requests.set(id, resolve) : resolve({status: 'LOST'}));
  }

  #answer(id, status, detail) {
    this.#requests.get(id)?.({status, detail});
    this.#requests.delete(id);
  }

  /** It counts ticks and not time, so that a page that was frozen does not blame the server. */
  #tick() {
    this.#send('ping', {id: BigInt(Math.round(performance.now() * 1000))});
    const patience = PATIENCE_SECONDS[this.#others.length > 0 ? 'inCluster' : 'alone'];
    if (this.#socket && ++this.#silentSeconds > patience) this.#ended('LOST', 'the server fell silent');
  }

  #ended(reason, detail = '', nextUrl = undefined) {
    if (this.#socket) Object.assign(this.#socket, {onclose: null, onmessage: null}).close();
    this.#socket = undefined;
    this.#playing = false;
    [...this.#requests.keys()].forEach(id => this.#answer(id, 'LOST'));

    if (this.#attempts === 0) this.#lostAtMillis = performance.now();
    const worthTrying = nextUrl || this.#others.length > 0 && PASSING.includes(reason);
    if (!worthTrying || performance.now() - this.#lostAtMillis > RETRY_FOR_MILLIS) {
      clearInterval(this.#clock);
      this.#listener.onEnd(reason, detail);
      return;
    }
    const urls = [...this.#others, this.#firstUrl];
    const pauseMillis = Math.min(25 * (2 ** this.#attempts - 1), MAX_PAUSE_MILLIS) * (0.5 + Math.random() / 2);
    const url = nextUrl ?? urls[this.#attempts % urls.length];
    this.#attempts++;
    setTimeout(() => this.#open(url), pauseMillis);
    this.#listener.onReconnecting();
  }
}
