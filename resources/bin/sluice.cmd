@echo off
rem The packaged command line. It runs on the Node inside the app.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Sluice.exe" "%~dp0..\resources\app\bin\sluice.js" %*
