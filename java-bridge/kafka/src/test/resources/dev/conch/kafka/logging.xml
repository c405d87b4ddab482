<?xml version="1.0" encoding="UTF-8"?>
<!-- At a worker's level, since a test searches this log for secrets. -->
<Configuration>
  <Appenders>
    <File name="file" fileName="target/kafka.log" append="false">
      <PatternLayout pattern="%d %level [%t] %c{1} %msg%n"/>
    </File>
  </Appenders>
  <Loggers>
    <Root level="info">
      <AppenderRef ref="file"/>
    </Root>
  </Loggers>
</Configuration>
