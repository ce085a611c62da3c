// A custom-op library with one op, my.ops:Foo, from one float to its double.
// Some inputs make it misbehave as native code does. The table is used by slot
// number, so no header is needed.
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

enum {
  CREATE_CUSTOM_OP_DOMAIN = 26,
  CUSTOM_OP_DOMAIN_ADD = 27,
  ADD_CUSTOM_OP_DOMAIN = 28,
  GET_TENSOR_MUTABLE_DATA = 51,
  KERNEL_CONTEXT_GET_INPUT = 90,
  KERNEL_CONTEXT_GET_OUTPUT = 91,
};

static void **api;
#define CALL(slot, types, ...) ((void *(*)types)api[slot])(__VA_ARGS__)

static void compute(void *kernel, void *context) {
  void *input, *output;
  float *x, *y;
  int64_t shape = 1;
  CALL(KERNEL_CONTEXT_GET_INPUT, (void *, size_t, void **), context, 0, &input);
  CALL(KERNEL_CONTEXT_GET_OUTPUT, (void *, size_t, int64_t *, size_t, void **), context, 0, &shape, 1, &output);
  CALL(GET_TENSOR_MUTABLE_DATA, (void *, float **), input, &x);
  CALL(GET_TENSOR_MUTABLE_DATA, (void *, float **), output, &y);
  *y = 2 * *x;

  if (*x == 1) {
    for (int i = 0; i < 20000; i++) printf("noise on stdout %d\n", i);
    fflush(stdout);
  } else if (*x == 2) {
    fprintf(stderr, "about to crash\n");
    *(volatile int *)0 = 0;
  } else if (*x == 3) {
    fprintf(stderr, "about to hang\n");
    for (;;) sleep(1);
  } else if (*x == 4) {
    fprintf(stderr, "about to be killed\n");
    raise(SIGKILL);
  }
}

static void *create_kernel(void) { return &api; }
static void destroy_kernel(void) {}
static const char *name(void) { return "Foo"; }
static const char *default_provider(void) { return NULL; }
static int float_type(void) { return 1; }
static int required(void) { return 0; }
static size_t one(void) { return 1; }

// OrtCustomOp as of version 8, with room for the later fields.
static struct {
  uint32_t version;
  void *functions[32];
} foo = {8, {create_kernel, name, default_provider, float_type, one, float_type, one, compute, destroy_kernel, required, required}};

void *RegisterCustomOps(void *options, void **base) {
  void *domain;
  api = ((void **(*)(uint32_t))base[0])(16);
  CALL(CREATE_CUSTOM_OP_DOMAIN, (const char *, void **), "my.ops", &domain);
  CALL(CUSTOM_OP_DOMAIN_ADD, (void *, void *), domain, &foo);
  return CALL(ADD_CUSTOM_OP_DOMAIN, (void *, void *), options, domain);
}
