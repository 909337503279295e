// The inputs that are more than one file: stores, and addresses on the web.
#pragma once

#include <filesystem>
#include <string_view>

namespace splinecast {

// Whether it begins with http:// or https://.
bool is_url(std::string_view input);
// Whether it is a folder with the metadata of a Zarr group or array.
bool is_zarr_store(const std::filesystem::path& path);

}  // namespace splinecast
