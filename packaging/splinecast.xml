<?xml version="1.0" encoding="UTF-8"?>
<!-- The volume formats that desktops do not know by themselves. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-imaris">
    <comment>Imaris image</comment>
    <sub-class-of type="application/x-hdf"/>
    <glob pattern="*.ims"/>
  </mime-type>
  <mime-type type="application/x-mgh">
    <comment>FreeSurfer volume</comment>
    <glob pattern="*.mgh"/>
    <glob pattern="*.mgz"/>
  </mime-type>
  <mime-type type="application/x-nifti">
    <comment>NIfTI volume</comment>
    <glob pattern="*.nii"/>
    <glob pattern="*.nii.gz"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
</mime-info>
