<?xml version="1.0" encoding="UTF-8"?>
<!-- The stock host logs a stack trace for each death. A case's result says what it died of. -->
<Configuration>
  <Loggers>
    <Root level="off"/>
  </Loggers>
</Configuration>
