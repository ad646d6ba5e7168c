#!/bin/sh
# Puts this copy of Pantomo into the user's application menu, or with --remove takes it out again.
set -eu
top=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
id=org.pantomo.Pantomo

for file in applications/$id.desktop icons/hicolor/scalable/apps/$id.svg mime/packages/$id.xml; do
  rm -f "$data/$file"
  [ "${1:-}" = --remove ] && continue
  mkdir -p "$data/${file%/*}"
  grep -v '^Exec=' "$top/share/$file" >"$data/$file"
done
if [ "${1:-}" != --remove ]; then
  # shellcheck disable=SC2016 # these are the characters that a desktop entry reserves
  quoted=$(printf %s "$top/bin/pantomo" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
  printf 'Exec="%s" %%F\n' "$quoted" >>"$data/applications/$id.desktop"
  echo "Pantomo is in the application menu. Run this again if you move its folder."
fi
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
