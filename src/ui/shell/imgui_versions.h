// Everything that differs between Dear ImGui 1.86 and 1.92.
#pragma once

#include <imgui.h>

#include <span>

#include "ui/shell/input.h"

namespace splinecast::ui {

void connect_keyboard_and_clipboard();
void feed_input(const Input& input);
// Call after changing the atlas, outside a frame.
void fonts_changed();

float font_pixels(const ImFont& font);
void push_font(ImFont* font);
ImTextureID texture_id(unsigned gl_name);
bool begin_framed_child(const char* id, ImVec2 size);
void add_polyline(ImDrawList& list, std::span<const ImVec2> points, ImU32 colour, bool closed, float width);
void add_outline(ImDrawList& list, ImVec2 low, ImVec2 high, ImU32 colour, float rounding, float width);

}  // namespace splinecast::ui
