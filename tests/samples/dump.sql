-- MySQL dump 10.13
/*!40101 SET NAMES utf8mb4 */;
CREATE TABLE `customers` (
  `id` int NOT NULL,
  `name` varchar(80),
  `city` varchar(80)
) DEFAULT CHARSET=utf8mb4;
INSERT INTO `customers` VALUES (1,'José','Málaga'),(2,'MÃ¼ller','KÃ¶ln'),(3,'Smith','Leeds'),(4,'FranÃ§ois','BesanÃ§on'),(5,'Zoë','Århus'),(6,'PeÃ±a','Madrid'),(7,'Nguyen','Paris'),(8,'BjÃ¶rk','ReykjavÃ­k'),(9,'Rossi','Roma'),(10,'GÃ¶del','Brno');
UNLOCK TABLES;
