"""What the tests of DICOM and picture stacks share."""
import re
import subprocess

import pydicom

from volume_files import SPACING, TURN, dicom, slice_position

MR = {"Modality": "MR", "SOPClassUID": pydicom.uid.MRImageStorage}


def items(*contents):
    """A sequence, with an item for each dictionary."""
    made = [pydicom.Dataset() for _ in contents]
    for item, content in zip(made, contents):
        item.update(content)
    return made


def decimals(values):
    return [f"{value:.6f}" for value in values]


def multi_frame(path, pixels, slices, groups, measures=None, **attributes):
    """An enhanced file. Each frame has its slice's number and its own functional groups."""
    shared = {"PixelMeasuresSequence": items({"PixelSpacing": [SPACING[1], SPACING[0]], **(measures or {})}),
              "PlaneOrientationSequence": items({"ImageOrientationPatient": decimals(TURN.T[:2].ravel())})}
    own = [{"PlanePositionSequence": items({"ImagePositionPatient": decimals(slice_position(k))}),
            **{key: items(content) for key, content in group.items()}} for k, group in zip(slices, groups)]
    return dicom(path, pixels, SharedFunctionalGroupsSequence=items(shared), SliceThickness=None, PixelSpacing=None,
                 PerFrameFunctionalGroupsSequence=items(*own), ImagePositionPatient=None, ImageOrientationPatient=None,
                 **attributes)


def add_private(path, group, creator, *elements):
    """Each element has its low byte, its type and its value."""
    data = pydicom.dcmread(path)
    block = data.private_block(group, creator, create=True)
    for element in elements:
        block.add_new(*element)
    data.save_as(path)
    return path


def bytes_read(splinecast, *arguments):
    """By one run of the program. Linux adds a child's count to that of the shell that waited for it."""
    done = subprocess.run(["sh", "-c", '"$@" && cat /proc/$$/io', "sh", splinecast.path, *arguments],
                          capture_output=True, text=True, check=True)
    return int(re.search(r"rchar: (\d+)", done.stdout)[1])
