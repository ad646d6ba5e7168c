<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pantomo-reader">
    <comment>Pantomo reader package</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <glob pattern="*.pantomo-reader"/>
  </mime-type>
  <mime-type type="application/x-pantomo-backup">
    <comment>Pantomo backup</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.pantomo-backup"/>
  </mime-type>
</mime-info>
