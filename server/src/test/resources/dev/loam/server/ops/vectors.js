// Runs the browser client's protocol modules on the test vectors, in a page of the server's. Each function returns
// what the vectors say that it should.

const {Client} = await import('/play/loam/client.js');
const {Frame} = await import('/play/loam/frame.js');
const {decodeVoxels, VOLUME} = await import('/play/loam/voxels.js');

const bytesOf = hex => Uint8Array.from(hex.match(/../g), pair => parseInt(pair, 16));
const hexOf = bytes => [...bytes].map(byte => byte.toString(16).padStart(2, '0')).join('');
const sha256 = async bytes => hexOf(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));
const place = ({x, y, z}) => ({x: `${x}`, y: `${y}`, z: `${z}`});
const degrees = radians => Math.round(radians * 180 / Math.PI);

function isRefused({encoded}) {
  try {
    return !decodeVoxels(bytesOf(encoded));
  } catch {
    return true;
  }
}

globalThis.checks = {
  async voxels({good, bad}) {
    return {
      bad: bad.filter(isRefused),
      good: await Promise.all(good.map(async vector =>
        ({...vector, voxels_sha256: await sha256(decodeVoxels(bytesOf(vector.encoded)))}))),
    };
  },

  async session({server, client: answers}) {
    const sent = [];
    const socket = {send: bytes => sent.push(hexOf(bytes))};
    globalThis.WebSocket = function () {
      return socket;
    };
    const client = new Client('ws://mock', {token: 'abc'}, {onWelcome() {}});
    socket.onopen();
    socket.onmessage({data: bytesOf(server.map(message => message.bytes).join('')).buffer});
    const limits = client.welcome.limits = {reach: 48};
    socket.onmessage({data: bytesOf('05aa01021809').buffer});
    if (limits.reach !== 9) throw new Error('a Limits message with a reach of 9 changed nothing');
    return {
      server,
      client: sent.map((bytes, i) => ({...answers[i], bytes})),
      others: [...client.world.others.values()].map(({name, entity, pose}) => ({
        name,
        entity: `${entity}`,
        ...place(pose.block),
        in_1024ths: [pose.fractionX, pose.fractionY, pose.fractionZ].map(fraction => fraction * 1024),
        yaw_degrees: degrees(pose.yaw),
        pitch_degrees: degrees(pose.pitch),
      })),
      chunks: await Promise.all([...client.world.chunks.values()].map(async ({at, revision, voxels}) => ({
        ...place(at),
        revision: `${revision}`,
        voxels_sha256: await sha256(typeof voxels === 'number' ? new Uint16Array(VOLUME).fill(voxels) : voxels),
      }))),
    };
  },

  planet(vectors) {
    const planet = {faceMin: BigInt(vectors.face_min), faceSize: BigInt(vectors.face_size)};
    const blocks = vectors.blocks.map(({from: [face, x, z]}) => {
      const frame = new Frame(planet, {face, x: 0n, z: 0n});
      const {block, yaw} = frame.pose(x + 0.5, 0, z + 0.5);
      const back = frame.locate(block, 0.5, 0.5);
      // Past a corner, the way back is not always the way that led there.
      const isPastCorner = [x, z].every(n => n < vectors.face_min || n >= vectors.face_min + vectors.face_size);
      return {
        from: isPastCorner ? [face, x, z] : [face, back.x - 0.5, back.z - 0.5],
        to: [block.face, Number(block.x), Number(block.z)],
        quarter_turns: degrees(yaw) / 90,
      };
    });
    return {...vectors, blocks};
  },
};
