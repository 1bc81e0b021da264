#include <gloo/algorithm.h>
