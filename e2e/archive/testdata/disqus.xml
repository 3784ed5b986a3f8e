<?xml version="1.0" encoding="utf-8"?>
<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">
<category dsq:id="1"><forum>bakery</forum><title>General</title></category>
<thread dsq:id="10"><id/><link>http://old.example/rye/</link><title>Rye &amp; caraway</title><createdAt>2016-01-01T08:00:00Z</createdAt><isClosed>false</isClosed></thread>
<thread dsq:id="11"><id/><link>http://old.example/rye/</link><title>Rye again</title><createdAt>2016-01-02T08:00:00Z</createdAt></thread>
<thread dsq:id="12"><id/><link>http://old.example/quiet/</link><title>Nobody came</title></thread>
<thread dsq:id="13"><id/></thread>
<thread dsq:id="14"><link>http://old.example/gone/</link><isDeleted>true</isDeleted></thread>
<post dsq:id="102"><message><![CDATA[<p>Before its parent</p>]]></message><createdAt>2016-01-03T10:00:00Z</createdAt><author><name>Zoë</name><username>zoe</username></author><thread dsq:id="10"/><parent dsq:id="101"/></post>
<post dsq:id="101"><message><![CDATA[<p>Crème brûlée?<br>See <a href="https://recipes.example/1">this</a>.</p>]]></message><createdAt>2016-01-03T09:00:00Z</createdAt><author><email>ada@mail.example</email><name>Ada</name></author><ipAddress>192.0.2.7</ipAddress><thread dsq:id="10"/></post>
<post dsq:id="103"><message>Regretted words</message><createdAt>2016-01-04T09:00:00Z</createdAt><isDeleted>true</isDeleted><author><name>Regretful</name></author><thread dsq:id="10"/></post>
<post dsq:id="104"><message>Under a deleted one</message><createdAt>2016-01-04T10:00:00Z</createdAt><author><name>Zoë B.</name><username>zoe</username></author><thread dsq:id="10"/><parent dsq:id="103"/></post>
<post dsq:id="105"><message>Regretted alone</message><createdAt>2016-01-04T11:00:00Z</createdAt><isDeleted>true</isDeleted><thread dsq:id="10"/></post>
<post dsq:id="106"><message>Cheap watches</message><createdAt>2016-01-04T12:00:00Z</createdAt><isSpam>true</isSpam><author><name>Spammer</name></author><thread dsq:id="10"/></post>
<post dsq:id="107"><message>From the twin thread</message><createdAt>2016-01-05T09:00:00</createdAt><author><name/></author><thread dsq:id="11"/><parent dsq:id="101"/></post>
<post dsq:id="108"><message>An orphan</message><createdAt>2016-01-06T09:00:00Z</createdAt><author><email>other@mail.example</email><name>Ada</name></author><thread dsq:id="10"/><parent dsq:id="999"/></post>
<post dsq:id="108"><message>An orphan</message><createdAt>2016-01-06T09:00:00Z</createdAt><author><email>other@mail.example</email><name>Ada</name></author><thread dsq:id="10"/><parent dsq:id="999"/></post>
<post dsq:id="108"><message>Same ID, other words</message><createdAt>2016-01-07T09:00:00Z</createdAt><author><email>ada@mail.example</email><name>Ada</name></author><thread dsq:id="10"/></post>
<post dsq:id="109"><message>Chicken</message><createdAt>2016-01-08T10:00:00Z</createdAt><thread dsq:id="15"/><parent dsq:id="110"/></post>
<post dsq:id="110"><message>Egg</message><createdAt>2016-01-08T09:00:00Z</createdAt><thread dsq:id="15"/><parent dsq:id="109"/></post>
<post dsq:id="111"><message>No link</message><createdAt>2016-01-09T09:00:00Z</createdAt><thread dsq:id="13"/></post>
<post dsq:id="112"><message>On a deleted thread</message><createdAt>2016-01-09T09:00:00Z</createdAt><thread dsq:id="14"/></post>
<post dsq:id="113"><message>No thread</message><createdAt>2016-01-09T09:00:00Z</createdAt><thread dsq:id="77"/></post>
<post dsq:id="114"><message><![CDATA[<p> </p>]]></message><createdAt>2016-01-09T09:00:00Z</createdAt><thread dsq:id="10"/></post>
<post dsq:id="115"><message>From tomorrow</message><createdAt>2999-01-01T00:00:00Z</createdAt><thread dsq:id="10"/></post>
<post dsq:id="116"><message>Not yet approved</message><createdAt>2016-01-10T09:00:00Z</createdAt><isApproved>false</isApproved><thread dsq:id="10"/></post>
<thread dsq:id="15"><link>http://elsewhere.example/late/</link><title>After its comments</title><isClosed>true</isClosed></thread>
</disqus>
