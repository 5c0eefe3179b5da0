// Turns messages into bytes and back. Field names are those of the .proto files in camelCase, a oneof is
// {case, value}, and a 64-bit number is a BigInt.

import {create} from '../lib/protobuf/create.js';
import {fromBinary} from '../lib/protobuf/from-binary.js';
import {createFileRegistry} from '../lib/protobuf/registry.js';
import {toBinary} from '../lib/protobuf/to-binary.js';
import {BinaryReader, BinaryWriter} from '../lib/protobuf/wire/binary-encoding.js';
import {FileDescriptorSetSchema} from '../lib/protobuf/wkt/gen/google/protobuf/descriptor_pb.js';

// What `protoc --descriptor_set_out` writes. A game would sooner generate code from the .proto files.
const descriptors = await (await fetch(new URL('../protocol.binpb', import.meta.url))).arrayBuffer();
const schema = createFileRegistry(fromBinary(FileDescriptorSetSchema, new Uint8Array(descriptors)));
const ClientMessage = schema.getMessage('loam.v1.ClientMessage');
const ServerMessage = schema.getMessage('loam.v1.ServerMessage');

/** One message, after its length. */
export function encode(kind, value, visit = 0) {
  const message = create(ClientMessage, {kind: {case: kind, value}, visit});
  return new BinaryWriter().bytes(toBinary(ClientMessage, message)).finish();
}

/** The messages in one WebSocket message, each as {case, value}. The case is undefined for a kind that is unknown. */
export function* decode(bytes) {
  for (const reader = new BinaryReader(bytes); reader.pos < reader.len;) {
    yield fromBinary(ServerMessage, reader.bytes()).kind;
  }
}

/** The name of a value of an enum, such as ('Disconnect.Reason', 10). */
export const nameOf = (type, number) => schema.getEnum(`loam.v1.${type}`).value[number]?.name ?? 'UNKNOWN';
