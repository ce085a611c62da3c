// A library that calls itself ONNX Runtime VERSION, but has no API to give.
#include <stdlib.h>
#include <string.h>

static int telemetry_was_off;

__attribute__((constructor)) static void on_load(void) {
  const char *setting = getenv("ORT_DISABLE_TELEMETRY");
  telemetry_was_off = setting && !strcmp(setting, "1");
}

static void *get_api(void) { return NULL; }
static const char *get_version(void) { return telemetry_was_off ? VERSION : "with telemetry"; }
static void *base[] = {get_api, get_version};

void *OrtGetApiBase(void) { return base; }
