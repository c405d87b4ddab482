<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.conch</groupId>
    <artifactId>conch-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>conch-topology</artifactId>
  <description>Topology files, and the file source and sink</description>

  <dependencies>
    <dependency>
      <groupId>dev.conch</groupId>
      <artifactId>conch-component</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.conch</groupId>
      <artifactId>conch-host</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.conch</groupId>
      <artifactId>conch-kafka</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.storm</groupId>
      <artifactId>storm-client</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>com.networknt</groupId>
      <artifactId>json-schema-validator</artifactId>
      <version>1.5.9</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Storm's own storm.rb, which Libraries supplies to children. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.storm</groupId>
                  <artifactId>multilang-ruby</artifactId>
                </artifactItem>
              </artifactItems>
              <includes>resources/storm.rb</includes>
              <outputDirectory>${project.basedir}/../../target/ruby</outputDirectory>
              <markersDirectory>${project.basedir}/../../target/ruby</markersDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
