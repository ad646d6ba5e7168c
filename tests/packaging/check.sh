#!/usr/bin/env bash
# Unpacks an archive under a path with a space and non-ASCII letters, in a root folder that holds nothing else but the
# C library and a shell, and uses it there without privileges or environment. It needs user namespaces and curl; with Xvfb and
# xwininfo it also opens a real window.
set -euo pipefail
archive=$(realpath "${1:?Usage: check.sh ARCHIVE}")
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
jail=$(mktemp -d)
clean_up() {
  cat "$jail"/home/*.pid 2>/dev/null | xargs -r kill || true
  wait
  chmod -R u+w "$jail"
  rm -rf "$jail"
}
trap clean_up EXIT
top="/opt/João 歯"

mkdir -p "$jail"/{"$top",bin,dev,proc,home,tmp/.X11-unix}
tar -xf "$archive" -C "$jail$top" --strip-components=1
for tool in sh env readlink dirname mkdir rm grep sed; do
  cp "$(type -P $tool)" "$jail/bin"
  ldd "$jail/bin/$tool" | grep -o '/\S*' | xargs cp -L --parents -t "$jail"
done
libc=$(ldd "$jail/bin/sh" | grep -o '/\S*/libc.so.6')
cp -L --parents -t "$jail" "${libc%/*}"/lib{m.so.6,dl.so.2,rt.so.1,pthread.so.0,resolv.so.2,util.so.1}
[[ ! -d /usr/lib/locale/C.utf8 ]] || cp -RL --parents -t "$jail" /usr/lib/locale/C.utf8
cp "$here"/../end_to_end/endurance/samples/*.dcm "$jail/home"
chmod -R a-w "$jail$top"

# The first namespace mounts, and the second gives up the right to.
bare() {
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare --map-root-user --mount sh -ec '
    for folder in /dev /proc /tmp/.X11-unix; do [ ! -d $folder ] || mount --rbind $folder "$0$folder"; done
    exec unshare --map-user=1000 --map-group=1000 --root="$0" --wd=/home /bin/env -i HOME=/home PATH=/bin "$@"' \
    "$jail" "$@"
}
cli() { bare "$top/bin/pantomo-cli" "$@"; }
step() { echo "== $*"; }
expect() { grep -E -- "$1" >/dev/null || { echo "FAILED: expected '$1'" && exit 1; }; }

step "every library is there"
loader=$(ldd "$jail/bin/sh" | grep -o '/\S*/ld-linux\S*')
(cd "$jail$top" && find libexec lib/qt6 -type f) | while read -r file; do
  bare "$loader" --list "$top/$file" >/dev/null
done

step "analysis with the shipped models"
cli synth drawn --count 2
cli analyze drawn/images --coco teeth.json
expect '"caries"' <"$jail/home/teeth.json"

step "DICOM, with a name in Latin-1"
cli import p jpeg2000.dcm rle.dcm jpeg.dcm jpegls.dcm --no-analysis | expect 'added: 1. Already in the project: 3'
cli list p --search sintético | expect jpeg2000.dcm

step "exports, with text"
cli import p drawn/images
cli export p dicom-pdf out
grep -ah FontName "$jail"/home/out/*.dcm | expect DejaVu
cli project backup p p.pantomo-backup
cli project restore p.pantomo-backup q
cli project check q

step "reports, charts and translations"
echo "Tooth 36: caries." >"$jail/home/r.txt"
cli reports extract r.txt --json | expect '"tooth": ?36'
printf 'case,reader,group,condition,answer\n1,A,expert,caries,1\n1,B,expert,caries,1\n2,A,expert,caries,0\n2,B,expert,caries,0\n' \
  >"$jail/home/ratings.csv"
cli agreement ratings.csv --export study >/dev/null
find "$jail/home/study" | expect '\.png$'
{ bare LANG=ja_JP.UTF-8 "$top/bin/pantomo-cli" list nowhere 2>&1 || true; } | expect プロジェクト

step "a study, served with TLS"
cli study create p Class --sampling random --cases 4 --student Ana --no-lock >/dev/null
# shellcheck disable=SC2016 # the inner shell expands these
bare sh -c 'echo $$ >server.pid; exec "$0" study serve p --port 0 --tls >links.txt' "$top/bin/pantomo-cli" &
for _ in {1..100}; do
  [[ ! -s $jail/home/links.txt ]] || break
  sleep 0.2
done
curl --silent --fail --insecure --noproxy '*' "$(cut -f1 "$jail/home/links.txt")" | expect 'id="data"'
kill "$(<"$jail/home/server.pid")"
rm "$jail/home/server.pid"

step "training in two processes"
sed -E 's/("(width|height)": )[0-9]+/\164/; s/("batch": )[0-9]+/\14/' "$jail$top/share/pantomo/recipes/segmenter.json" \
  >"$jail/home/tiny.json"
bare "$top/bin/pantomo-mpiexec" -n 2 "$top/bin/pantomo-cli" train segmenter --synthetic drawn/teeth.json \
  --recipe tiny.json --steps 2 --out trained.safetensors
ls "$jail/home/trained.safetensors" >/dev/null

step "menu entry, manual and licences"
bare "$top/add-to-menu"
expect "^Exec=\"$top/bin/pantomo\" %F" <"$jail/home/.local/share/applications/org.pantomo.Pantomo.desktop"
ls "$jail$top"/share/{man/man1/pantomo-cli.1,metainfo/*.xml,doc/pantomo/third-party/{qt6-main,libtorch,libopenblas}} >/dev/null
# Intel's MKL and IPP are not free software.
[[ -z $(find "$jail$top" -iname '*mkl*') ]]
if grep -rlaE 'ippicv|ippIP AVX|oneAPI Math Kernel Library Version' "$jail$top"/{lib,libexec}; then exit 1; fi

step "the desktop imports and analyses"
cli synth more --count 1 --seed 9
screen=(QT_QPA_PLATFORM=offscreen)
if type -P Xvfb xwininfo >/dev/null; then
  Xvfb -displayfd 3 -screen 0 1366x768x24 3>"$jail/display" &
  echo $! >"$jail/home/screen.pid"
  until [[ -s $jail/display ]]; do sleep 0.1; done
  screen=("DISPLAY=:$(<"$jail/display")")
fi
# shellcheck disable=SC2016 # the inner shell expands these
bare "${screen[@]}" sh -c 'echo $$ >desktop.pid; exec "$0" q more/images' "$top/bin/pantomo" &
for _ in {1..60}; do
  sleep 3
  analysed=$(cli list q --status not-reviewed)
  [[ $analysed != *synthetic-0009* ]] || break
done
expect synthetic-0009 <<<"$analysed"
[[ ${screen[0]} != DISPLAY=* ]] || env "${screen[@]}" xwininfo -root -tree | expect 'Pantomo'
echo "The archive works."
