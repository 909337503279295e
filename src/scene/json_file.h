#pragma once

#include "document/text_file.h"
