#pragma once

#include "document/scene_file.h"
