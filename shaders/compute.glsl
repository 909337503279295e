layout(local_size_x = GROUP_X, local_size_y = GROUP_Y, local_size_z = GROUP_Z) in;

// A launch with more work-groups than OpenGL allows is made in parts.
layout(location = 0) uniform ivec3 first_item;

void main() { run(PASS, first_item + ivec3(gl_GlobalInvocationID)); }
