#pragma once

#include <dcmtk/dcmdata/dcfilefo.h>

#include <memory>

#include "platform/file.h"

namespace splinecast::io {

// Has DCMTK parse a File, in which large values stay until they are asked for. Those of a deflated data set do too.
OFCondition parse_dicom(std::shared_ptr<const File> source, DcmFileFormat& file);

}  // namespace splinecast::io
