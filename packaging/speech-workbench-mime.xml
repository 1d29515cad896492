<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-speech-workbench">
    <comment>Speech Workbench project</comment>
    <sub-class-of type="application/json"/>
    <icon name="speech-workbench"/>
    <glob pattern="*.workbench"/>
  </mime-type>
</mime-info>
