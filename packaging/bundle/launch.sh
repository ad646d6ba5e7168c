#!/bin/sh
# Starts the program of this name in libexec, after telling its libraries where the archive was unpacked.
self=$(readlink -f "$0")
top=${self%/*/*}

export DCMDICTPATH="$top/share/dcmtk/dicom.dic:$top/share/dcmtk/private.dic" DCMICONVPATH="$top/share/dcmtk"
export FONTCONFIG_FILE="$top/etc/fonts/fonts.conf" FONTCONFIG_PATH="$top/etc/fonts"
# Dead keys need the system's tables.
export XLOCALEDIR="${XLOCALEDIR:-/usr/share/X11/locale}" XKB_CONFIG_ROOT="${XKB_CONFIG_ROOT:-/usr/share/X11/xkb}"
# Without a locale, as under cron, Qt would complain at each start.
[ -n "${LC_ALL:-}${LC_CTYPE:-}${LANG:-}" ] || export LC_CTYPE=C.UTF-8
# Those of another Qt or another environment would not fit.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH LD_LIBRARY_PATH
for certificates in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem; do
  [ -r "$certificates" ] && export SSL_CERT_FILE="${SSL_CERT_FILE:-$certificates}"
done

exec "$top/libexec/${self##*/}" "$@"
