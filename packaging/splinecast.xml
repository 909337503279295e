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
  <mime-type type="application/x-metaimage">
    <comment>MetaImage volume</comment>
    <glob pattern="*.mha"/>
    <glob pattern="*.mhd"/>
  </mime-type>
  <mime-type type="application/x-mrc">
    <comment>MRC or CCP4 map</comment>
    <glob pattern="*.mrc"/>
    <glob pattern="*.ccp4"/>
  </mime-type>
  <mime-type type="chemical/x-gaussian-cube">
    <comment>Gaussian cube</comment>
    <glob pattern="*.cube"/>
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
