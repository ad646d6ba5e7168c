<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.pantomo.Pantomo</id>
  <name>Pantomo</name>
  <summary>Review dental panoramic radiographs and run reader studies</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Pantomo outlines and numbers each tooth on a panoramic radiograph, predicts its conditions, runs blinded reader
      studies, and shows the readers' agreement as their answers arrive. It runs on your computer, with no server and
      no account.
    </p>
    <p>It is research software, not a medical device.</p>
  </description>
  <launchable type="desktop-id">org.pantomo.Pantomo.desktop</launchable>
  <provides>
    <binary>pantomo</binary>
    <binary>pantomo-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
