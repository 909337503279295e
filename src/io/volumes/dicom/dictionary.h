// The attributes that are read, for files that do not state their types.
#pragma once

#include <dcmtk/dcmdata/dcitem.h>

namespace splinecast::io {

// A maker's own attribute. It lies in whichever block of its group bears the creator's name.
struct PrivateTag {
  const char* creator;
  Uint16 group;
  Uint8 element;
  DcmEVR type;

  // Where no block bears the name, this is a tag that no file has.
  DcmTagKey key_in(DcmItem& item) const;
};

constexpr PrivateTag siemens_mosaic_count{"SIEMENS MR HEADER", 0x0019, 0x0A, EVR_US};
constexpr PrivateTag uih_tiles{"Image Private Header", 0x0065, 0x51, EVR_SQ};
constexpr PrivateTag private_b_values[] = {{"SIEMENS MR HEADER", 0x0019, 0x0C, EVR_IS},
                                           {"GEMS_PARM_01", 0x0043, 0x39, EVR_IS},
                                           {"Philips Imaging DD 001", 0x2001, 0x03, EVR_FL},
                                           {"Image Private Header", 0x0065, 0x09, EVR_FD}};
// Siemens and UIH keep a diffusion gradient in one attribute, and GE and Philips in three.
constexpr PrivateTag private_directions[] = {{"SIEMENS MR HEADER", 0x0019, 0x0E, EVR_FD},
                                             {"Image Private Header", 0x0065, 0x37, EVR_FD},
                                             {"GEMS_ACQU_01", 0x0019, 0xBB, EVR_DS},
                                             {"GEMS_ACQU_01", 0x0019, 0xBC, EVR_DS},
                                             {"GEMS_ACQU_01", 0x0019, 0xBD, EVR_DS},
                                             {"Philips MR Imaging DD 001", 0x2005, 0xB0, EVR_FL},
                                             {"Philips MR Imaging DD 001", 0x2005, 0xB1, EVR_FL},
                                             {"Philips MR Imaging DD 001", 0x2005, 0xB2, EVR_FL}};

// Adds to DCMTK's dictionary what it lacks: some private attributes, and all where its files are not installed.
void complete_dicom_dictionary();

}  // namespace splinecast::io
