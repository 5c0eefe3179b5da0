// The look of the sky, the ground and water. Light is added up in linear colour, and fog is mixed in after that, in sRGB.

import {Kind} from './blocks.js';

const COMMON = `
  uniform vec3 sun, fogColour;
  uniform vec2 fogRange;
  uniform float seconds, submerged;
  const vec3 SUNLIGHT = vec3(1.0, 0.88, 0.68), DEEP = vec3(0.01, 0.10, 0.20);

  float hash(vec3 p) {
    p = fract(p * vec3(0.1371, 0.1193, 0.0937));
    p += dot(p, p.zxy + 27.17);
    return fract((p.x + p.z) * p.y);
  }

  // It repeats every 32, as the frame's origin moves by 32.
  float noise(vec2 p) {
    vec2 a = mod(floor(p), 32.0), b = mod(a + 1.0, 32.0), t = smoothstep(0.0, 1.0, fract(p));
    float near = mix(hash(vec3(a, 1)), hash(vec3(b.x, a.y, 1)), t.x);
    return mix(near, mix(hash(vec3(a.x, b.y, 1)), hash(vec3(b, 1)), t.x), t.y);
  }

  vec3 toScreen(vec3 light) {
    return pow(light * 1.25 / (1.0 + 0.32 * light), vec3(1.0 / 2.2));
  }

  vec3 air(vec3 ray) {
    vec3 colour = mix(fogColour, fogColour * vec3(0.34, 0.58, 0.92), 1.0 - exp(-3.2 * max(ray.y, 0.0)));
    return mix(colour, vec3(1.0, 0.96, 0.86), 0.6 * pow(max(dot(ray, sun), 0.0), 10.0));
  }

  vec3 sky(vec3 ray) {
    vec2 p = ray.xz / (max(ray.y, 0.0) + 0.14) * 1.5 + seconds * 0.008;
    float cloud = noise(p) * 0.52 + noise(p * 2.1) * 0.26 + noise(p * 4.3) * 0.14 + noise(p * 9.1) * 0.08;
    vec3 white = mix(vec3(1.0, 0.99, 0.97), fogColour * 0.97, smoothstep(0.62, 0.9, cloud));
    vec3 colour = air(ray) + smoothstep(0.9988, 0.9996, dot(ray, sun));
    return mix(colour, white, smoothstep(0.53, 0.68, cloud) * smoothstep(0.02, 0.2, ray.y) * 0.92);
  }

  vec3 throughAir(vec3 colour, vec3 ray, float distance) {
    if (submerged > 0.0) return mix(colour, toScreen(DEEP), 1.0 - exp(-distance / 14.0));
    colour = mix(colour, air(ray) * vec3(0.84, 0.92, 1.0), 0.7 * (1.0 - exp(-distance / 1600.0)));
    return mix(colour, air(ray), clamp((distance - fogRange.x) / max(fogRange.y - fogRange.x, 1.0), 0.0, 1.0));
  }
`;

const VARYINGS = `
  varying vec3 place, cell;
  varying float shade;
  flat varying vec3 colour, facing, localFacing;
  flat varying int kind, wet, isTile;
`;

const SUNSHINE = `
  #ifdef SHADOWS
    uniform sampler2DShadow nearShadow, farShadow;
    uniform mat4 toNearShadow, toFarShadow;

    // How much of the sun a map lets through, and how far within that map the place is.
    vec2 shine(sampler2DShadow map, mat4 toMap) {
      float texel = 1.0 / float(textureSize(map, 0).x);
      float blocks = 2.0 * texel / length(vec3(toMap[0].x, toMap[1].x, toMap[2].x));
      vec3 at = (toMap * vec4(place + (facing * 1.5 + sun) * blocks, 1.0)).xyz;
      float sum = 0.0;
      for (int i = 0; i < 4; i++) sum += texture(map, at * 0.5 + 0.5 + vec3(vec2(i & 1, i >> 1) - 0.5, 0) * texel);
      return vec2(sum / 4.0, smoothstep(1.0, 0.85, max(abs(at.x), max(abs(at.y), abs(at.z)))));
    }

    float sunshine() {
      vec2 near = shine(nearShadow, toNearShadow), far = shine(farShadow, toFarShadow);
      return mix(mix(1.0, far.x, far.y), near.x, near.y);
    }
  #else
    float sunshine() { return 1.0; }
  #endif
`;

export const VOXEL_VERTEX = `
  attribute vec4 corner, paint;
  ${VARYINGS}
  void main() {
    int style = int(corner.w), face = style & 7;
    kind = style >> 4;
    wet = style >> 3 & 1;
    isTile = int(modelMatrix[1].y > 1.5);
    localFacing = vec3(equal(ivec3(face >> 1), ivec3(0, 1, 2))) * float(1 - 2 * (face & 1));
    facing = normalize(mat3(modelMatrix) * localFacing);
    colour = pow(paint.rgb / 255.0, vec3(2.2));
    shade = paint.a / 3.0;
    cell = corner.xyz;
    place = (modelMatrix * vec4(cell, 1.0)).xyz;
    if (kind == ${Kind.WATER}) place.y -= paint.a / 9.0;
    gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
  }
`;

export const GROUND = `
  ${COMMON} ${VARYINGS} ${SUNSHINE}
  vec3 surface() {
    vec3 inside = cell - localFacing * 0.02, texel = floor(inside * 8.0);
    float detail = isTile == 1 ? 0.0 : smoothstep(0.16, 0.04, length(fwidth(cell)));
    float grain = hash(kind == ${Kind.WOOD} ? vec3(texel.xz, floor(texel.y / 5.0)) : texel) - 0.5;
    float blotch = (hash(floor(inside)) - 0.5) * smoothstep(1.5, 0.4, length(fwidth(cell)));
    vec3 base = colour;
    if (kind == ${Kind.GRASS} && isTile == 0 && facing.y < 0.5 && fract(texel.y / 8.0) < 0.4 + grain * 0.3 * detail) {
      base = mix(vec3(0.22, 0.135, 0.07), base * 0.8, smoothstep(20.0, 110.0, distance(place, cameraPosition)));
    }
    if (kind == ${Kind.ORE} && hash(floor(inside * 4.0)) < 0.55) base = vec3(0.27);
    if (kind == ${Kind.GRASS} || kind == ${Kind.LEAVES}) base.r *= 1.0 + 0.22 * blotch;
    float rough = kind == ${Kind.LEAVES} ? 0.6 : kind == ${Kind.SMOOTH} ? 0.1 : 0.3;
    return base * (1.0 + rough * (grain * detail + blotch * 0.4));
  }

  void main() {
    float distance = length(place - cameraPosition), open = 0.3 + 0.7 * shade;
    vec3 ray = (place - cameraPosition) / distance;
    vec3 ambient = mix(vec3(0.25, 0.23, 0.19), vec3(0.33, 0.41, 0.55), facing.y * 0.5 + 0.5) * (1.0 + 0.12 * facing.x);
    vec3 light = ambient * open + SUNLIGHT * 1.25 * max(dot(facing, sun), 0.0) * sunshine() * (0.5 + 0.5 * open);
    vec3 seen = surface() * (kind == ${Kind.GLOWING} ? vec3(1.3 + 0.3 * facing.y + 0.15 * facing.x) : light);
    if (wet == 1) {
      // The sea's surface is at y = 0, and other water is taken to be shallow.
      float path = min(max(-place.y, 0.7) * (1.0 + 0.4 / (abs(ray.y) + 0.3)), distance);
      seen = mix(DEEP, seen, exp(-path * vec3(0.42, 0.13, 0.10)));
      if (place.y < 0.0 && cameraPosition.y > 0.0) distance *= cameraPosition.y / (cameraPosition.y - place.y);
    }
    gl_FragColor = vec4(throughAir(toScreen(seen), ray, distance), 1.0);
  }
`;

export const WATER = `
  ${COMMON} ${VARYINGS} ${SUNSHINE}
  float waves(vec2 p) {
    return noise(p + seconds * vec2(0.7, 0.4)) + 0.5 * noise(p * 2.0 - seconds * vec2(0.5, 0.9));
  }

  void main() {
    float distance = length(place - cameraPosition);
    vec3 ray = (place - cameraPosition) / distance;
    vec2 p = place.xz + (place.y + seconds * 3.0) * (1.0 - abs(facing.y));
    vec2 slope = vec2(waves(p + vec2(0.1, 0)), waves(p + vec2(0, 0.1))) - waves(p);
    vec3 normal = normalize(facing + vec3(slope.x, 0, slope.y) * 0.7 / (1.0 + distance / 45.0));
    vec3 mirrored = reflect(ray, normal);
    float mirror = 0.04 + 0.7 * pow(1.0 - abs(dot(ray, normal)), 5.0), lit = sunshine();
    float glint = pow(max(dot(mirrored, sun), 0.0), 220.0) * lit;
    float alpha = min(mix(0.45, 1.0, mirror) + glint, 1.0);
    mirrored.y = abs(mirrored.y);
    vec3 seen = mix(toScreen(colour * (0.5 + 0.4 * lit)), sky(mirrored), mirror / alpha);
    gl_FragColor = vec4(throughAir(seen + glint, ray, distance), alpha);
  }
`;

/** On a box around the eye, pushed out to the far plane. */
export const SKY_VERTEX = `
  varying vec3 toward;
  void main() {
    toward = position;
    gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  }
`;

export const SKY = `
  ${COMMON}
  varying vec3 toward;
  void main() {
    gl_FragColor = vec4(submerged > 0.0 ? toScreen(DEEP) : sky(normalize(toward)), 1.0);
  }
`;
