// The picture: a camera, the sky, the sun and its shadows. Layer 0 casts shadows, and layer 1 does not.

import * as THREE from './lib/three/three.module.min.js';
import {GROUND, SKY, SKY_VERTEX, VOXEL_VERTEX, WATER} from './shaders.js';

const SUN = new THREE.Vector3(-0.42, 0.58, 0.7).normalize();
const UP = new THREE.Vector3(0, 1, 0);
const SHADOW_TEXELS = 2048;

/** The sea bed is seen through water that is nearer. */
const SEA_BED_BLOCKS = 64;
const NO_FOG_COLOUR = 0xc4d8ee;

export class View {
  scene = new THREE.Scene();
  camera = new THREE.PerspectiveCamera(68, 1, 0.15, 1000);

  /** For solids, and for water. */
  materials;

  #renderer;
  #shadows;
  #drawn;
  #depthOnly = new THREE.ShaderMaterial({vertexShader: VOXEL_VERTEX, colorWrite: false});
  #light = new THREE.DirectionalLight(0xffeed0, 2.2);
  #outline = new THREE.LineSegments(
    new THREE.EdgesGeometry(new THREE.BoxGeometry(1.01, 1.01, 1.01).translate(0.5, 0.5, 0.5)),
    new THREE.LineBasicMaterial({color: 0x101418}));

  #uniforms = {
    sun: {value: SUN.clone()},
    fogColour: {value: new THREE.Color()},
    fogRange: {value: new THREE.Vector2()},
    seconds: {value: 0},
    submerged: {value: 0},
  };

  /** Without detail there are no shadows and no waves, and nothing is drawn until something changes. */
  constructor(canvas, detailed) {
    this.detailed = detailed;
    this.#renderer = new THREE.WebGLRenderer({canvas, antialias: detailed});
    this.#shadows = detailed ? [this.#shadow('Near', 112, 50), this.#shadow('Far', 1400, 2000)] : [];
    const material = (vertexShader, fragmentShader, options) => new THREE.ShaderMaterial(
      {vertexShader, fragmentShader, uniforms: this.#uniforms, defines: detailed ? {SHADOWS: 1} : {}, ...options});
    this.materials = [
      material(VOXEL_VERTEX, GROUND),
      material(VOXEL_VERTEX, WATER, {transparent: true, side: THREE.DoubleSide, forceSinglePass: true}),
    ];
    const sky = new THREE.Mesh(new THREE.BoxGeometry(), material(SKY_VERTEX, SKY, {side: THREE.BackSide}));
    Object.assign(sky, {frustumCulled: false, renderOrder: 1});
    [sky, this.#outline].forEach(object => object.layers.set(1));
    this.scene.add(sky, this.#outline, this.#light, new THREE.HemisphereLight(0xbcd4ff, 0x8a8270, 1.5));
    this.camera.layers.enable(1);
  }

  /** The rendering is the server's Rendering. The two versions go up when the terrain changes, and when figures move. */
  draw(player, rendering, terrainVersion, figuresVersion) {
    const {eye, yaw, pitch, aim, frame} = player;
    const {enabled, start, end, color = NO_FOG_COLOUR} = rendering.fog ?? {};
    const state = [...eye, yaw, pitch, innerWidth, innerHeight, enabled, start, end, color, rendering.distance,
      terrainVersion, figuresVersion].join();
    if (!this.detailed && state === this.#drawn) return;
    this.#drawn = state;

    this.#fitWindow();
    this.camera.far = rendering.distance + SEA_BED_BLOCKS;
    this.camera.updateProjectionMatrix();
    this.camera.position.set(...eye);
    this.camera.rotation.set(pitch, -yaw - Math.PI / 2, 0, 'YXZ');
    this.#outline.visible = aim !== undefined;
    if (aim) this.#outline.position.set(...aim.at);

    const uniforms = this.#uniforms;
    this.#light.position.copy(uniforms.sun.value.copy(SUN).applyAxisAngle(UP, -player.turned));
    uniforms.fogColour.value.setHex(color, THREE.LinearSRGBColorSpace);
    uniforms.fogRange.value.set(...enabled ? [start, end] : [1e9, 1e9]);
    uniforms.seconds.value = this.detailed ? performance.now() / 1000 % 4000 : 0;
    uniforms.submerged.value = Number(player.submerged);
    this.#shadows.forEach(shadow => this.#cast(shadow, frame, Math.round(eye[1] / 32) * 32, terrainVersion));
    this.#renderer.render(this.scene, this.camera);
  }

  #fitWindow() {
    const ratio = this.detailed ? Math.min(devicePixelRatio, 2) : 1;
    const [width, height] = [innerWidth, innerHeight].map(size => Math.round(size * ratio));
    const canvas = this.#renderer.domElement;
    if (canvas.width !== width || canvas.height !== height) this.#renderer.setSize(width, height, false);
    this.camera.aspect = width / height;
  }

  #shadow(name, radius, restMillis) {
    const depthTexture = Object.assign(new THREE.DepthTexture(SHADOW_TEXELS, SHADOW_TEXELS),
      {compareFunction: THREE.LessEqualCompare, minFilter: THREE.LinearFilter, magFilter: THREE.LinearFilter});
    const matrix = new THREE.Matrix4();
    this.#uniforms[`${name.toLowerCase()}Shadow`] = {value: depthTexture};
    this.#uniforms[`to${name}Shadow`] = {value: matrix};
    const depth = radius + 500;
    return {
      target: new THREE.WebGLRenderTarget(SHADOW_TEXELS, SHADOW_TEXELS, {depthTexture, format: THREE.RedFormat}),
      camera: new THREE.OrthographicCamera(-radius, radius, radius, -radius, -depth, depth),
      matrix,
      restMillis,
    };
  }

  /** The sun stands still, so a map is drawn only when the player enters another chunk or the terrain has changed. */
  #cast(shadow, frame, y, version) {
    const rested = performance.now() - shadow.millis > shadow.restMillis;
    if (shadow.frame === frame && shadow.y === y && (shadow.version === version || !rested)) return;
    Object.assign(shadow, {frame, y, version, millis: performance.now()});
    const {camera, target, matrix} = shadow;
    camera.position.set(16, y, 16);
    camera.lookAt(camera.position.clone().sub(this.#uniforms.sun.value));
    this.scene.overrideMaterial = this.#depthOnly;
    this.#renderer.setRenderTarget(target);
    this.#renderer.render(this.scene, camera);
    this.#renderer.setRenderTarget(null);
    this.scene.overrideMaterial = null;
    matrix.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  }
}
