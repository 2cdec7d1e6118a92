#include <npp.h>
