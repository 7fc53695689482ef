@echo off
rem Runs the Bloomery tool on Windows, after building its jar if that is missing.
rem JAVA_HOME chooses the JDK, and JAVA_OPTS holds its flags. See docs\cli.md.
rem Status 1 means "not found", so every failure here must end with 2.
setlocal DisableDelayedExpansion

rem Java would replace characters and expand wildcards in its own arguments.
set BLOOMERY_ARGUMENTS=%*
set "jar=%~dp0target\bloomery-cli.jar"

set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
if not defined JAVA_HOME goto findJar
if exist "%java%" goto findJar
echo bloomery: JAVA_HOME is "%JAVA_HOME%", which has no bin\java.exe>&2
exit /b 2

:findJar
if exist "%jar%" goto run
echo bloomery: building target\bloomery-cli.jar>&2
call mvn -B -q -f "%~dp0pom-all.xml" -pl cli -am -DtoolOnly -Dmaven.test.skip=true package <nul >&2
if %errorlevel% equ 0 goto run
if exist "%jar%" del "%jar%"
echo bloomery: the build failed; it needs Maven and JDK 17 or later>&2
exit /b 2

:run
"%java%" %JAVA_OPTS% --dry-run -jar "%jar%" <nul >nul 2>nul
if %errorlevel% equ 0 goto start
echo bloomery: java does not start; it needs JDK 17 or later, in JAVA_HOME or on the PATH, and valid JAVA_OPTS>&2
exit /b 2

:start
"%java%" -Dbloomery.argumentsInEnvironment=true %JAVA_OPTS% -jar "%jar%"
exit /b %errorlevel%
