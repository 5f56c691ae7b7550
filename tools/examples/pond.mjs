// A ripple in a pond, through WebAssembly. Usage: node pond.mjs PATH/shoal.wasm
// A browser differs only in how it gets the bytes.
import { readFileSync } from 'node:fs';

// The C library's text formatting names these three. shoal does no I/O, so none is ever called.
const unused = () => { throw new Error('shoal does no I/O'); };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {
  wasi_snapshot_preview1: { fd_close: unused, fd_seek: unused, fd_write: unused },
});
const shoal = instance.exports;
shoal._initialize();

// Memory may grow in any call that allocates, so an array over it is made afresh each time.
const array = (Type, address, count) => new Type(shoal.memory.buffer, address, count);

const error = shoal.malloc(512);
function check(status) {
  if (status === 0) return;
  const bytes = array(Uint8Array, error, 512);
  throw new Error(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
}

// The start of shoal_sim_def: size, model, width, height. The rest keeps its defaults.
const [RIPPLE_MODEL, HEIGHT_FIELD, width, height] = [1, 0, 96, 64];
const def = shoal.malloc(16);
shoal.shoal_sim_defaults(def, 16);
array(Int32Array, def + 4, 3).set([RIPPLE_MODEL, width, height]);
const handle = shoal.malloc(4);
check(shoal.shoal_sim_create(def, 0, handle, error));
const [sim] = array(Uint32Array, handle, 1);

const ripple = shoal.malloc(40);
array(Float64Array, ripple, 3).set([0, 40, 30]); // time, x, y
array(Float32Array, ripple + 24, 4).set([5, 0.5, 0, 0]); // radius, height, foam, adds_volume
check(shoal.shoal_sim_add_ripple(sim, ripple, error));
check(shoal.shoal_sim_step(sim, 200n, error));

// A struct is passed by its address, and returned through one that comes first.
const cells = shoal.malloc(4 * width * height);
const plane = shoal.malloc(24);
shoal.shoal_buffer_of(plane, cells, width, height);
check(shoal.shoal_sim_export(sim, HEIGHT_FIELD, 0, 0, plane, error));
shoal.shoal_sim_destroy(sim);

const heights = array(Float32Array, cells, width * height); // ready for a texture upload
console.log('highest', Math.max(...heights).toFixed(6));
console.log('hash', BigInt.asUintN(64, shoal.shoal_hash(plane)).toString(16).padStart(16, '0'));
