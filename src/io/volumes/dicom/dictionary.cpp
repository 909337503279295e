#include "io/volumes/dicom/dictionary.h"

#include <dcmtk/dcmdata/dcdicent.h>
#include <dcmtk/dcmdata/dcdict.h>

#include <algorithm>

#include "io/volumes/dicom/dataset.h"

namespace splinecast::io {

DcmTagKey PrivateTag::key_in(DcmItem& item) const {
  for (Uint16 block = 0x10; block < 0x100; ++block) {
    const DcmTagKey reservation(group, block);
    if (dicom_text(&item, reservation) == creator) return {group, static_cast<Uint16>(block << 8 | element)};
    if (block > 0x11 && !item.tagExists(reservation)) break;
  }
  return {};
}

void complete_dicom_dictionary() {
  const std::pair<DcmEVR, std::vector<DcmTagKey>> standard[] = {
      // clang-format off
      {EVR_AT, {DCM_DimensionIndexPointer, DCM_FrameIncrementPointer}},
      {EVR_CS, {DCM_ComplexImageComponent, DCM_DoseUnits, DCM_EchoPlanarPulseSequence, DCM_FrameType, DCM_ImageType,
                DCM_Modality, DCM_PhotometricInterpretation, DCM_ScanningSequence, DCM_SegmentationType,
                DCM_SegmentsOverlap, DCM_SpecificCharacterSet, DCM_Units}},
      {EVR_DA, {DCM_AcquisitionDate, DCM_SeriesDate, DCM_StudyDate}},
      {EVR_DS, {DCM_DoseGridScaling, DCM_EchoTime, DCM_FlipAngle, DCM_FramePrimaryAngleVector, DCM_FrameReferenceTime,
                DCM_FrameTime, DCM_FrameTimeVector, DCM_GridFrameOffsetVector, DCM_ImageOrientationPatient,
                DCM_ImagePlanePixelSpacing, DCM_ImagePositionPatient, DCM_ImagerPixelSpacing, DCM_InversionTime,
                DCM_KVP, DCM_NominalScannedPixelSpacing, DCM_PixelSpacing, DCM_RepetitionTime, DCM_RescaleIntercept,
                DCM_RescaleSlope, DCM_SliceLocation, DCM_SliceLocationVector, DCM_SliceThickness,
                DCM_SpacingBetweenSlices, DCM_TemporalResolution, DCM_TriggerTime, DCM_WindowCenter, DCM_WindowWidth}},
      {EVR_DT, {DCM_AcquisitionDateTime, DCM_FrameAcquisitionDateTime}},
      {EVR_FD, {DCM_DiffusionBValue, DCM_DiffusionGradientOrientation, DCM_DoubleFloatPixelPaddingRangeLimit,
                DCM_DoubleFloatPixelPaddingValue, DCM_EffectiveEchoTime, DCM_InversionTimes,
                DCM_NominalCardiacTriggerDelayTime, DCM_RealWorldValueIntercept, DCM_RealWorldValueSlope,
                DCM_TemporalPositionTimeOffset}},
      {EVR_FL, {DCM_FloatPixelPaddingRangeLimit, DCM_FloatPixelPaddingValue, DCM_NominalPercentageOfCardiacPhase,
                DCM_NominalPercentageOfRespiratoryPhase}},
      {EVR_IS, {DCM_AcquisitionNumber, DCM_EchoNumbers, DCM_InstanceNumber, DCM_NumberOfFrames, DCM_PixelAspectRatio,
                DCM_SeriesNumber, DCM_TemporalPositionIdentifier}},
      {EVR_LO, {DCM_PatientID, DCM_ProtocolName, DCM_RescaleType, DCM_SegmentLabel, DCM_SeriesDescription}},
      {EVR_OD, {DCM_DoubleFloatPixelData}},
      {EVR_OF, {DCM_FloatPixelData}},
      {EVR_PN, {DCM_PatientName}},
      {EVR_SH, {DCM_CodeValue}},
      {EVR_SQ, {DCM_CardiacSynchronizationSequence, DCM_DataInformationSequence, DCM_DetectorInformationSequence,
                DCM_DiffusionGradientDirectionSequence, DCM_DimensionIndexSequence, DCM_FrameContentSequence,
                DCM_GatedInformationSequence, DCM_MRDiffusionSequence, DCM_MREchoSequence, DCM_MRImageFrameTypeSequence,
                DCM_MRModifierSequence, DCM_MRTimingAndRelatedParametersSequence, DCM_MeasurementUnitsCodeSequence,
                DCM_ModalityLUTSequence, DCM_PerFrameFunctionalGroupsSequence, DCM_PixelMeasuresSequence,
                DCM_PixelValueTransformationSequence, DCM_PlaneOrientationSequence, DCM_PlanePositionSequence,
                DCM_RealWorldValueMappingSequence, DCM_RespiratorySynchronizationSequence,
                DCM_SegmentIdentificationSequence, DCM_SegmentSequence, DCM_SharedFunctionalGroupsSequence,
                DCM_TemporalPositionSequence, DCM_FrameVOILUTSequence}},
      {EVR_TM, {DCM_AcquisitionTime}},
      {EVR_UI, {DCM_SOPClassUID, DCM_SOPInstanceUID, DCM_SeriesInstanceUID}},
      {EVR_UL, {DCM_DimensionIndexValues, DCM_TemporalPositionIndex, DCM_TotalPixelMatrixColumns,
                DCM_TotalPixelMatrixRows}},
      {EVR_US, {DCM_AngularViewVector, DCM_BitsAllocated, DCM_BitsStored, DCM_Columns, DCM_DetectorVector,
                DCM_EnergyWindowVector, DCM_HighBit, DCM_MaximumFractionalValue, DCM_PhaseVector,
                DCM_PixelRepresentation, DCM_PlanarConfiguration, DCM_RRIntervalVector, DCM_ReferencedSegmentNumber,
                DCM_RotationVector, DCM_Rows, DCM_SamplesPerPixel, DCM_SegmentNumber, DCM_SliceVector,
                DCM_TimeSliceVector, DCM_TimeSlotVector}},
      {EVR_lt, {DCM_LUTData}},
      {EVR_px, {DCM_PixelData}},
      {EVR_xs, {DCM_LUTDescriptor, DCM_PixelPaddingRangeLimit, DCM_PixelPaddingValue}},
      // clang-format on
  };
  DcmDataDictionary& dictionary = dcmDataDict.wrlock();
  const auto add = [&](const DcmTagKey& tag, DcmEVR type, const char* creator) {
    if (dictionary.findEntry(tag, creator)) return;
    dictionary.addEntry(new DcmDictEntry(tag.getGroup(), tag.getElement(), type, "Attribute", 1, DcmVariableVM, "DICOM",
                                         OFTrue, creator));
  };
  for (const auto& [type, tags] : standard) {
    for (const DcmTagKey& tag : tags) add(tag, type, nullptr);
  }
  const auto add_private = [&](const PrivateTag& tag) {
    add({tag.group, 0x10}, EVR_LO, nullptr);
    add({tag.group, tag.element}, tag.type, tag.creator);
  };
  std::ranges::for_each(private_b_values, add_private);
  std::ranges::for_each(private_directions, add_private);
  add_private(siemens_mosaic_count);
  add_private(uih_tiles);
  dcmDataDict.wrunlock();
}

}  // namespace splinecast::io
