@echo off
rem Offers this copy of Splinecast under "Open with", for this user alone. It takes no file type from another program,
rem so a double click opens those that have none. To undo it, delete the key below from the registry.
set KEY=HKCU\Software\Classes\Splinecast.Volume
reg add "%KEY%" /f /ve /d "Volume" >nul
reg add "%KEY%\shell\open\command" /f /ve /d "\"%~dp0splinecast.exe\" \"%%1\"" >nul
for %%T in (nii gz nrrd nhdr mha mhd dcm mrc map ccp4 cube xsf mgz ims vti) do (
  reg query "HKCR\.%%T" >nul 2>&1
  if errorlevel 1 reg add "HKCU\Software\Classes\.%%T" /f /ve /d Splinecast.Volume >nul
  reg add "HKCU\Software\Classes\.%%T\OpenWithProgids" /f /v Splinecast.Volume /t REG_NONE >nul
)
echo Splinecast now opens volume files.
