#include "io/volumes/dicom/frames.h"

#include <chrono>
#include <cmath>
#include <numeric>
#include <span>

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "io/volumes/dicom/dictionary.h"

namespace splinecast::io {
namespace {

// Each has its name, and then the other words that ImageType may have for it.
constexpr std::string_view image_parts[] = {"magnitude m", "phase p", "real r",      "imaginary i",
                                            "water w",     "fat f",   "in_phase ip", "out_of_phase op opp_phase"};

// From 1; 0 where the frame does not say.
double image_part(const DicomFrame& frame) {
  const std::string text = lowercase(frame.text(DCM_FrameType) + " " + frame.text(DCM_ComplexImageComponent) + " " +
                                     frame.text(DCM_ImageType));
  const auto words = split_words(text, "\\");
  // From the end, since images of water and fat are magnitudes too.
  for (size_t part = std::size(image_parts); part > 0; --part) {
    if (std::ranges::find_first_of(words, split_words(image_parts[part - 1])) != words.end())
      return static_cast<double>(part);
  }
  return 0;
}

// In seconds since 1970, or since midnight where there is no date.
double acquisition_clock(const DicomFrame& frame) {
  std::string text = frame.text(DCM_FrameAcquisitionDateTime);  // YYYYMMDDhhmmss.f, and perhaps a zone
  if (text.empty()) text = frame.text(DCM_AcquisitionDateTime);
  if (text.empty()) text = fmt::format("{:8.8}{}", frame.text(DCM_AcquisitionDate), frame.text(DCM_AcquisitionTime));
  text = text.substr(0, text.find_first_of("+-", 8));
  text.resize(std::max<size_t>(text.size(), 14), '0');
  const auto field = [&](size_t at, size_t length) {
    return static_cast<int>(parse_integer(text.substr(at, length)).value_or(0) % 10000);
  };
  const auto date = std::chrono::year(field(0, 4)) / field(4, 2) / field(6, 2);
  const double days = date.ok() ? static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) : 0;
  const double seconds = parse_number(text.substr(12)).value_or(0);
  return ((days * 24 + field(8, 2)) * 60 + field(10, 2)) * 60 + (std::isfinite(seconds) ? seconds : 0);
}

std::array<double, 4> diffusion_keys(const DicomFrame& frame) {
  double b_value = frame.hint({DCM_DiffusionBValue});
  auto direction = frame.hints(DCM_DiffusionGradientOrientation);
  for (const PrivateTag& tag : private_b_values) {
    if (b_value == 0) b_value = std::fmod(frame.hint({tag.key_in(frame.data)}), 1e9);  // GE may add 10^9
  }
  for (const PrivateTag& tag : private_directions) {
    if (b_value == 0 || direction.size() >= 3) break;
    for (const double number : frame.hints(tag.key_in(frame.data))) direction.push_back(number);
  }
  direction.resize(3);
  return {b_value, direction[0], direction[1], direction[2]};
}

DicomKeys describe_dicom_keys(const DicomFrame& frame) {
  DicomKeys keys;
  keys.contrast = {image_part(frame),
                   frame.hint({DCM_EchoNumbers}),
                   frame.hint({DCM_EffectiveEchoTime, DCM_EchoTime}),
                   frame.hint({DCM_InversionTimes, DCM_InversionTime}),
                   frame.hint({DCM_FlipAngle}),
                   frame.hint({DCM_KVP})};
  if (dicom_text(&frame.data, DCM_Modality) == "MR") keys.diffusion = diffusion_keys(frame);
  keys.times.back() = frame.hint({DCM_TemporalPositionIndex, DCM_TemporalPositionIdentifier,
                                  DCM_NominalPercentageOfCardiacPhase, DCM_NominalPercentageOfRespiratoryPhase});
  keys.acquisition = frame.hint({DCM_AcquisitionNumber});
  keys.clock = acquisition_clock(frame);
  keys.delay = frame.hint({DCM_TemporalPositionTimeOffset}) +
               frame.hint({DCM_NominalCardiacTriggerDelayTime, DCM_TriggerTime, DCM_FrameReferenceTime}) / 1000;
  keys.instance = frame.hint({DCM_InstanceNumber});
  return keys;
}

glm::dmat2x3 pixel_steps(const DicomFrame& frame, DicomHeader& header) {
  glm::dmat2x3 steps(1);
  if (const auto to = frame.numbers(DCM_ImageOrientationPatient, 6); !to.empty())
    steps = {to[0], to[1], to[2], to[3], to[4], to[5]};
  std::vector<double> spacing;  // the distance between rows comes first
  for (const DcmTagKey& tag :
       {DCM_PixelSpacing, DCM_ImagerPixelSpacing, DCM_ImagePlanePixelSpacing, DCM_NominalScannedPixelSpacing}) {
    if (spacing.empty()) spacing = frame.numbers(tag, 2);
  }
  if (spacing.empty()) {
    const auto aspect = frame.hints(DCM_PixelAspectRatio);
    spacing = {aspect.size() == 2 && aspect[0] > 0 && aspect[1] > 0 ? aspect[0] / aspect[1] : 1, 1};
    if (header.images.empty())
      header.warnings.emplace_back("there is no PixelSpacing; 1 mm is used, and --spacing overrides it");
  }
  steps = {steps[0] * spacing[1], steps[1] * spacing[0]};
  if (!std::isnormal(glm::length(glm::cross(steps[0], steps[1]))))
    fail("ImageOrientationPatient and PixelSpacing span no plane");
  return steps;
}

Scale dicom_scale(const DicomFrame& frame) {
  Scale scale{frame.number(DCM_RescaleSlope, 1), frame.number(DCM_RescaleIntercept, 0)};
  if (DcmItem* mapping = real_world_mapping(frame)) {
    scale = {dicom_number(mapping, DCM_RealWorldValueSlope, 1), dicom_number(mapping, DCM_RealWorldValueIntercept, 0)};
  }
  if (scale.slope == 0) scale.slope = 1;
  scale.slope *= dicom_number(&frame.data, DCM_DoseGridScaling, 1);
  if (dicom_text(&frame.data, DCM_SegmentationType) == "FRACTIONAL")
    scale.slope /= std::max(dicom_number(&frame.data, DCM_MaximumFractionalValue, 255), 1.0);
  return scale;
}

DicomImage describe_dicom_image(const DicomFrame& frame, DicomHeader& header) {
  DicomImage image{.steps = pixel_steps(frame, header),
                   .location = frame.hint({DCM_SliceLocation}),
                   .scale = dicom_scale(frame),
                   .keys = describe_dicom_keys(frame)};
  if (const auto at = frame.numbers(DCM_ImagePositionPatient, 3); !at.empty()) {
    image.position = {at[0], at[1], at[2]};
    header.in_patient_space = true;
  }
  if (header.segmentation > Segmentation::label_map)
    image.segment = static_cast<int>(std::clamp(frame.number(DCM_ReferencedSegmentNumber, 1), 1.0, 65535.0));
  header.slice_step = frame.number(DCM_SpacingBetweenSlices, 0);
  if (header.slice_step == 0) header.slice_step = frame.number(DCM_SliceThickness, 0);
  return image;
}

bool is_among(const DcmTagKey& tag, std::initializer_list<DcmTagKey> tags) { return std::ranges::count(tags, tag) > 0; }

// Notes an image's place along dimension `number` of its file, which is that of the attribute `pointer`.
void set_dimension(DicomKeys& keys, size_t number, const DcmTagKey& pointer, double index) {
  if (number >= DicomKeys::most_dimensions)
    fail("the frames have more than the limit of {} dimensions", DicomKeys::most_dimensions);
  if (is_among(pointer, {DCM_InStackPositionNumber, DCM_ImagePositionPatient, DCM_ImagePositionVolume})) return;
  const bool is_time =
      is_among(pointer, {DCM_TemporalPositionIndex, DCM_TemporalPositionIdentifier, DCM_TemporalPositionTimeOffset,
                         DCM_NominalCardiacTriggerDelayTime, DCM_NominalPercentageOfCardiacPhase, DCM_TriggerTime,
                         DCM_NominalRespiratoryTriggerDelayTime, DCM_NominalPercentageOfRespiratoryPhase,
                         DCM_FrameAcquisitionDateTime, DCM_FrameReferenceDateTime, DCM_FrameAcquisitionNumber,
                         DCM_FrameTime, DCM_FrameTimeVector, DCM_PhaseVector, DCM_TimeSlotVector, DCM_TimeSliceVector});
  (is_time ? keys.times[number] : keys.dimensions[number]) = index;
}

// In an enhanced file, each frame has its own attributes.
void describe_enhanced_frames(DicomFrame frame, std::span<DcmItem* const> groups, DicomHeader& header) {
  std::vector<DcmTagKey> pointers;
  for (DcmItem* dimension : dicom_items(&frame.data, DCM_DimensionIndexSequence)) {
    const auto pointer = dicom_pointers(dimension, DCM_DimensionIndexPointer);
    pointers.push_back(pointer.empty() ? DcmTagKey() : pointer[0]);
  }
  for (DcmItem* own : groups) {
    frame.own = own;
    DicomImage image = describe_dicom_image(frame, header);
    const auto indices = frame.hints(DCM_DimensionIndexValues);
    for (size_t i = 0; i < std::min(pointers.size(), indices.size()); ++i)
      set_dimension(image.keys, i, pointers[i], indices[i]);
    image.frame = static_cast<int>(header.images.size());
    header.images.push_back(image);
  }
}

// In an older file, FrameIncrementPointer names attributes that hold a number for each frame.
void describe_classic_frames(const DicomFrame& frame, int count, DicomHeader& header) {
  header.images.assign(count, describe_dicom_image(frame, header));
  if (count == 1) return;
  std::vector<double> counted(count);
  std::iota(counted.begin(), counted.end(), 0);
  const auto numbers_of = [&](const DcmTagKey& pointer) {
    const auto numbers = frame.numbers(pointer, count);
    return numbers.empty() ? counted : numbers;
  };

  std::vector<double> offsets = frame.numbers(DCM_GridFrameOffsetVector, count);  // along the normal, in mm
  const auto pointers =
      offsets.empty() ? dicom_pointers(&frame.data, DCM_FrameIncrementPointer) : std::vector<DcmTagKey>();
  bool stacked = pointers.empty();
  std::vector<double> slices = counted;
  for (size_t number = 0; number < pointers.size(); ++number) {
    const DcmTagKey& pointer = pointers[number];
    const bool is_film = is_among(pointer, {DCM_FrameTime, DCM_FrameTimeVector});
    if (is_film || is_among(pointer, {DCM_EnergyWindowVector, DCM_DetectorVector, DCM_PhaseVector, DCM_RotationVector,
                                      DCM_RRIntervalVector, DCM_TimeSlotVector, DCM_AngularViewVector,
                                      DCM_TimeSliceVector, DCM_FramePrimaryAngleVector})) {
      const auto indices = is_film ? counted : numbers_of(pointer);
      for (int i = 0; i < count; ++i) set_dimension(header.images[i].keys, number, pointer, indices[i]);
      continue;
    }
    stacked = true;
    if (pointer == DCM_SliceVector) slices = numbers_of(pointer);
    if (pointer == DCM_SliceLocationVector) offsets = frame.numbers(pointer, count);
  }

  const auto intervals = frame.hints(DCM_FrameTimeVector);  // in ms, each since the frame before
  const bool knows_offsets = !offsets.empty() || slices != counted;
  for (int i = 0; i < count; ++i) {
    DicomImage& image = header.images[i];
    image.frame = i;
    if (i > 0 && i < std::ssize(intervals)) image.keys.delay = header.images[i - 1].keys.delay + intervals[i] / 1000;
    if (!stacked || (!image.position && !knows_offsets)) continue;
    const double step = header.slice_step == 0 && slices != counted ? 1 : header.slice_step;
    const double offset = offsets.empty() ? step * (slices[i] - slices[0]) : offsets[i] - offsets[0];
    image.position = image.position.value_or(glm::dvec3(0)) + image.normal() * offset;
  }
}

// In seconds; 0 where the header does not say.
double stated_time_step(const DicomFrame& frame) {
  const double stated = frame.hint({DCM_FrameTime, DCM_TemporalResolution});
  if (stated > 0) return stated / 1000;
  if (DcmItem* gating = frame.item(DCM_GatedInformationSequence))
    return DicomFrame{frame.data, gating}.hint({DCM_FrameTime}) / 1000;
  // Only echo-planar imaging takes a whole volume in one repetition.
  const std::string sequence = frame.text(DCM_ScanningSequence);
  const bool echo_planar =
      sequence.empty() ? frame.text(DCM_EchoPlanarPulseSequence) != "NO" : sequence.find("EP") != sequence.npos;
  return echo_planar ? frame.hint({DCM_RepetitionTime}) / 1000 : 0;
}

}  // namespace

std::string DicomKeys::name() const {
  std::string text;
  const auto add = [&](fmt::format_string<double&> form, double value) {
    if (value != 0) text += fmt::format(form, value);
  };
  if (contrast[0] > 0) text = split_words(image_parts[static_cast<size_t>(contrast[0]) - 1])[0];
  add(" TE={:g}ms", contrast[2]);
  add(" TI={:g}ms", contrast[3]);
  add(" flip={:g}", contrast[4]);
  add(" {:g}kV", contrast[5]);
  return std::string(trim(text));
}

DcmItem* real_world_mapping(const DicomFrame& frame) {
  DcmItem* mapping = frame.item(DCM_RealWorldValueMappingSequence);
  if (!mapping || frame.number(DCM_RescaleSlope, 1) != 1 || frame.number(DCM_RescaleIntercept, 0) != 0) return nullptr;
  const std::string modality = frame.text(DCM_Modality);
  return mapping->tagExists(DCM_RealWorldValueSlope) && modality != "CT" && modality != "PT" ? mapping : nullptr;
}

DicomFrame describe_dicom_frames(DcmDataset& data, int frames, DicomHeader& header) {
  const auto own = dicom_items(&data, DCM_PerFrameFunctionalGroupsSequence);
  auto shared = dicom_items(&data, DCM_SharedFunctionalGroupsSequence);
  if (shared.empty()) shared = dicom_items(&data, DCM_DetectorInformationSequence);  // nuclear medicine
  const DicomFrame first{data, own.empty() ? nullptr : own[0], shared.empty() ? nullptr : shared[0]};
  if (own.empty()) {
    describe_classic_frames(first, frames, header);
  } else {
    if (std::ssize(own) < frames) fail("the file has {} frames, and places only {}", frames, own.size());
    describe_enhanced_frames(first, std::span(own).first(frames), header);
  }
  header.time_step = std::max(stated_time_step(first), 0.0);
  return first;
}

}  // namespace splinecast::io
