#!/usr/bin/env bash
# Downloads the packages that the model is trained on and unpacks them into target/model-sources.
# Needs Debian 12 with python3-pip, unzip and gettext. model/README.md names the versions and licences.
set -euo pipefail
mkdir -p "$(dirname "$0")/../target/model-sources"
cd "$(dirname "$0")/../target/model-sources"

office=(af be br cy eo et eu ga gd gl ja ka kk ko sr tg th zh-cn zh-tw)
pip download --quiet --no-deps --dest packages wordfreq==3.1.1 pythainlp==5.0.4
(cd packages && apt-get download unicode-cldr-core "${office[@]/#/libreoffice-l10n-}")

unzip -qoj packages/wordfreq-*.whl 'wordfreq/data/*.msgpack.gz' -d wordfreq
unzip -qoj packages/pythainlp-*.whl pythainlp/corpus/tnc_freq.txt -d pythainlp
dpkg-deb --extract packages/unicode-cldr-core_*.deb cldr

mkdir -p libreoffice
for language in "${office[@]}"; do
    dpkg-deb --extract packages/libreoffice-l10n-"$language"_*.deb "packages/$language"
    find "packages/$language" -name '*.mo' -print0 | LC_ALL=C sort -z |
        while IFS= read -rd '' catalogue; do
            msgunfmt "$catalogue" 2>/dev/null | LC_ALL=C.UTF-8 msgexec 0 | tail -zn +2 | tr '\0' '\n'
        done >"libreoffice/$language.txt"
done
