/* The ready-made shaders, materials and meshes. */
#pragma once

#include "render/resources/resources.h"

/** Fills in `resources->builtins`. An error has been reported. */
hw_result hw__builtins_create(hw__resources *resources);
