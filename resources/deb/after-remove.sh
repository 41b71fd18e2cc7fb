#!/bin/sh
set -e
if [ "$1" = remove ]; then rm -f /usr/bin/sluice; fi
