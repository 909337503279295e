// Preloaded before GLFW, this stands in for a window that a Wayland compositor hides. Such a window gets no frame
// callbacks, so a swap with an interval above 0, which is the default, would wait for ever. Here it ends the program.
#include <stdio.h>
#include <stdlib.h>

static int interval = 1;

void glfwSwapInterval(int frames) { interval = frames; }

void glfwSwapBuffers(void* window) {
  (void)window;
  if (interval == 0) return;
  fputs("this swap would wait until the window is shown\n", stderr);
  _Exit(1);
}
