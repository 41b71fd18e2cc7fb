#!/bin/sh
# In place of electron-builder's script, which would put the window on the PATH and not the command line.
set -e
ln -sf /opt/Sluice/bin/sluice /usr/bin/sluice
# Chromium's sandbox falls back on this helper where user namespaces are restricted.
chmod 4755 /opt/Sluice/chrome-sandbox
