#!/usr/bin/env bash
# Regenerates the manual's screenshots in docs/images and the readers' examples in resources/examples.
# All their images are synthetic. The reading page's screenshot needs Chromium and chromedriver.
set -euo pipefail
# shellcheck source=packaging/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/setup.sh"
build test-study test-study_web_browser test-ui_shell test-ui_teaching
screens=$(mktemp -d)
trap 'rm -rf "$screens"' EXIT
PANTOMO_PICTURES=$screens "$root/build/$preset/bin/test-ui_shell" window_test everyScreenWorksByKeyboard:en >&2
for name in review agreement reports shortcutSheet:keys; do
  cp "$screens/en-${name%:*}.png" "$root/docs/images/${name#*:}.png"
done
PANTOMO_EXAMPLES=$root/resources/examples "$root/build/$preset/bin/test-study" examples_test >&2
export PANTOMO_SCREENSHOTS=$screens
"$root/build/$preset/bin/test-ui_teaching" class_test servesAndUpdatesAgreementLive >&2
cp "$screens/serving.png" "$root/docs/images/serving.png"
"$root/build/$preset/bin/test-study_web_browser" chromium_test fitsEveryViewport >&2
cp "$screens/reading-laptop.png" "$root/docs/images/reading-page.png"
