import { readFileSync } from "node:fs";

const products = JSON.parse(readFileSync("products.json", "utf8"));
console.log(`Read ${products.length} products`);
