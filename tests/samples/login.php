<?php
// 登录成功后跳转到首页
session_start();
$_SESSION["name"] = "Zoë";
header("Location: /home");
