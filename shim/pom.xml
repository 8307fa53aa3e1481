<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>fathom</groupId>
    <artifactId>fathom</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>fathom-shim</artifactId>
  <description>
    Makes fathom-tlc.jar, which stands in for tla2tools.jar. Its classes have the names of that
    jar's, so it must never be on Fathom's own class path.
  </description>

  <build>
    <finalName>fathom-tlc</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>tlc2.TLC</mainClass>
            </manifest>
            <manifestEntries>
              <!-- tla2tools.jar finds these beside itself too. -->
              <Class-Path>CommunityModules-deps.jar CommunityModules.jar</Class-Path>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
