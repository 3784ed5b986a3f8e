<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:wp="http://wordpress.org/export/1.2/">
<channel><title>A garden</title><wp:wxr_version>1.2</wp:wxr_version>
<item><title>Pruning&#8217;s the thing</title><link>https://blog.example/?p=1&amp;lang=en</link><atom:link href="https://blog.example/feed"/>
<wp:post_date>2012-05-01 12:00:00</wp:post_date><wp:post_date_gmt>2012-05-01 10:00:00</wp:post_date_gmt><wp:status>publish</wp:status><wp:post_password></wp:post_password>
<wp:comment><wp:comment_id>2</wp:comment_id><wp:comment_parent>1</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url>javascript:alert(1)</wp:comment_author_url>
  <wp:comment_date>2012-05-03 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-03 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Thanks, René!]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>1</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[René &amp; Co]]></wp:comment_author><wp:comment_author_email>ren@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url>https://rene.example/</wp:comment_author_url>
  <wp:comment_date>2012-05-02 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-02 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Two lines,
then a gap.

<blockquote>Déjà vu</blockquote>]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>3</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-04 12:00:00</wp:comment_date><wp:comment_date_gmt>0000-00-00 00:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Only a local date]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>4</wp:comment_id><wp:comment_parent>3</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[]]></wp:comment_author><wp:comment_author_email>@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>0000-00-00 00:00:00</wp:comment_date><wp:comment_date_gmt>0000-00-00 00:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[No date at all]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>5</wp:comment_id><wp:comment_parent>1</wp:comment_parent><wp:comment_approved>0</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-05 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-05 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Waiting]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>6</wp:comment_id><wp:comment_parent>5</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-06 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-06 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Approved under a waiting one]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>7</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>spam</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Spammer]]></wp:comment_author><wp:comment_author_email>spa@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-07 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-07 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Cheap watches]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>8</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>trash</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Regretful]]></wp:comment_author><wp:comment_author_email>reg@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-08 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-08 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Regretted words]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>9</wp:comment_id><wp:comment_parent>8</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-09 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-09 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Under a trashed one]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>10</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type>pingback</wp:comment_type>
  <wp:comment_author><![CDATA[Another blog]]></wp:comment_author><wp:comment_author_email>ano@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-10 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-10 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[[...] linked here [...]]]></wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>11</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type>order_note</wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-11 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-11 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Secret order note]]></wp:comment_content></wp:comment>
</item>
<item><title>Secret diary</title><link>https://blog.example/diary/</link><atom:link href="https://blog.example/feed"/>
<wp:post_date>2012-05-01 12:00:00</wp:post_date><wp:post_date_gmt>2012-05-01 10:00:00</wp:post_date_gmt><wp:status>private</wp:status><wp:post_password></wp:post_password>
<wp:comment><wp:comment_id>12</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-02 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-02 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Secret one]]></wp:comment_content></wp:comment>
</item>
<item><title>Secret club</title><link>https://blog.example/club/</link><atom:link href="https://blog.example/feed"/>
<wp:post_date>2012-05-01 12:00:00</wp:post_date><wp:post_date_gmt>2012-05-01 10:00:00</wp:post_date_gmt><wp:status>publish</wp:status><wp:post_password>swordfish</wp:post_password>
<wp:comment><wp:comment_id>13</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-02 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-02 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Secret two]]></wp:comment_content></wp:comment>
</item>
<item><title>Secret draft</title><link>https://blog.example/draft/</link><atom:link href="https://blog.example/feed"/>
<wp:post_date>2012-05-01 12:00:00</wp:post_date><wp:post_date_gmt>2012-05-01 10:00:00</wp:post_date_gmt><wp:status>draft</wp:status><wp:post_password></wp:post_password>
<wp:comment><wp:comment_id>14</wp:comment_id><wp:comment_parent>0</wp:comment_parent><wp:comment_approved>1</wp:comment_approved><wp:comment_type></wp:comment_type>
  <wp:comment_author><![CDATA[Ben]]></wp:comment_author><wp:comment_author_email>ben@mail.example</wp:comment_author_email><wp:comment_author_IP>192.0.2.7</wp:comment_author_IP><wp:comment_author_url></wp:comment_author_url>
  <wp:comment_date>2012-05-02 12:00:00</wp:comment_date><wp:comment_date_gmt>2012-05-02 10:00:00</wp:comment_date_gmt>
  <wp:comment_content><![CDATA[Secret three]]></wp:comment_content></wp:comment>
</item>
<item><title>Quiet</title><link>https://blog.example/quiet/</link><atom:link href="https://blog.example/feed"/>
<wp:post_date>2012-05-01 12:00:00</wp:post_date><wp:post_date_gmt>2012-05-01 10:00:00</wp:post_date_gmt><wp:status>publish</wp:status><wp:post_password></wp:post_password>
</item>
</channel>
</rss>
