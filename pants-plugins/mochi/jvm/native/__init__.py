"""Programs that run where there is no JDK: native images, jlink images and installers."""
