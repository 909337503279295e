void main() { run(PASS, ivec3(gl_FragCoord.xy, 0)); }
