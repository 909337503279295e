// Buffers as pointers, where the driver has them. NVIDIA's checks the bounds of every read from a storage block, which
// costs the sampler up to a quarter of its speed, and limits a block to 2 GiB. Buffers of structs stay blocks, since
// behind a pointer a struct does not have the layout std430.
#extension GL_NV_shader_buffer_load : require
#extension GL_NV_gpu_shader5 : require

// With the small offset apart, neighbouring reads share one 64-bit address.
#undef load_near
#define load_near(name, i, offset) (name + (i))[offset]

#undef atomic_add_to
#undef atomic_min_to
#define atomic_add_to(name, i, v) atomicAdd(name + (i), v)
#define atomic_min_to(name, i, v) atomicMin(name + (i), v)
