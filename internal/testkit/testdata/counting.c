// Stands in front of the ONNX Runtime at REAL, and keeps the set of objects that
// its caller owns. Releasing one that is not in the set aborts. The slots and
// the ownership rules are those of onnxruntime_c_api.h.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uintptr_t word;
typedef word (*function)(word, word, word, word, word, word, word, word);
#define PARAMETERS word a, word b, word c, word d, word e, word f, word g, word h
#define FORWARD(slot) real[slot](a, b, c, d, e, f, g, h)

enum { TABLE_LENGTH = 415, MOST_LIVE = 4096 };
static function *real, table[TABLE_LENGTH];
static word live[MOST_LIVE];
static int live_count, made_count;

int LiveObjects(void) { return live_count; }
int MadeObjects(void) { return made_count; }

static word made(word object) {
  if (object) {
    if (live_count == MOST_LIVE) abort();
    live[live_count++] = object;
    made_count++;
  }
  return object;
}

static void released(word object) {
  for (int i = 0; i < live_count; i++) {
    if (live[i] == object) {
      live[i] = live[--live_count];
      return;
    }
  }
  fprintf(stderr, "released an object that is not owned\n");
  abort();
}

// Each of these gives an owned object through the named parameter, or a status.
#define MAKERS(X)                                                                            \
  X(3, c) X(7, d) X(8, e) X(10, a) X(33, c) X(34, c) X(36, d) X(37, d) X(39, a) X(48, e)     \
  X(49, g) X(65, b) X(69, c) X(80, d) X(82, d) X(106, b) X(107, b) X(110, c) X(111, b)       \
  X(112, c) X(113, c) X(114, c) X(115, c) X(116, d) X(125, a) X(171, a) X(205, a) X(251, b)
#define RELEASERS(X)                                                                         \
  X(76, b) X(92, a) X(93, a) X(94, a) X(95, a) X(96, a) X(97, a) X(98, a) X(99, a) X(100, a) \
  X(118, a) X(126, a) X(174, a) X(208, a)
// These give only a status, and do fail in the tests.
#define FAILERS(X) X(170, a) X(172, a) X(204, a) X(206, a) X(216, a) X(228, a)

#define MAKER(slot, out)                     \
  static word slot_##slot(PARAMETERS) {      \
    word status = made(FORWARD(slot));       \
    if (!status) made(*(word *)out);         \
    return status;                           \
  }
#define RELEASER(slot, object) \
  static word slot_##slot(PARAMETERS) { return released(object), FORWARD(slot); }
#define FAILER(slot, unused) \
  static word slot_##slot(PARAMETERS) { return made(FORWARD(slot)); }
MAKERS(MAKER)
RELEASERS(RELEASER)
FAILERS(FAILER)

// Run makes the outputs that it was not given.
static word run(PARAMETERS) {
  word *outputs = (word *)h, given[g + 1];
  memcpy(given, outputs, g * sizeof(word));
  word status = made(FORWARD(9));
  for (word i = 0; i < g; i++)
    if (!given[i]) made(outputs[i]);
  return status;
}

// The list of metadata keys is owned, and so is each key.
static word metadata_keys(PARAMETERS) {
  word status = made(FORWARD(123)), *keys = (word *)made(*(word *)c);
  for (int64_t i = 0; i < *(int64_t *)d; i++) made(keys[i]);
  return status;
}

static void **real_base;

static void *get_api(uint32_t version) {
  real = ((function * (*)(uint32_t)) real_base[0])(version);
  memcpy(table, real, sizeof table);
#define INSTALL(slot, unused) table[slot] = slot_##slot;
  MAKERS(INSTALL) RELEASERS(INSTALL) FAILERS(INSTALL)
  table[9] = run;
  table[123] = metadata_keys;
  return table;
}

void *OrtGetApiBase(void) {
  static void *base[2] = {get_api};
  real_base = ((void **(*)(void))dlsym(dlopen(REAL, RTLD_NOW), "OrtGetApiBase"))();
  base[1] = real_base[1];
  return base;
}
