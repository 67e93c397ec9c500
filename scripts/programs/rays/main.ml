type vector = { x : float; y : float; z : float }

let dot a b = (a.x *. b.x) +. (a.y *. b.y) +. (a.z *. b.z)
let along a b far = { x = a.x +. (b.x *. far); y = a.y +. (b.y *. far); z = a.z +. (b.z *. far) }

let unit a =
  let size = sqrt (dot a a) in
  { x = a.x /. size; y = a.y /. size; z = a.z /. size }

let ball n =
  { x = (float n *. 1.5) -. 5.; y = float ((n mod 3 * 2) - 2); z = float (6 + (n mod 2)) }

let balls = List.map ball [ 1; 2; 3; 4; 5; 6 ]

let nearest start aim =
  let nearer best centre =
    let offset = along centre start (-1.) in
    let middle = dot offset aim in
    let square = (middle *. middle) -. dot offset offset +. 1. in
    if square < 0. then best
    else
      let distance = middle -. sqrt square in
      match best with
      | Some (_, least) when least <= distance -> best
      | _ -> if distance < 0.001 then best else Some (centre, distance)
  in
  List.fold_left nearer None balls

let rec brightness start aim bounces =
  match nearest start aim with
  | None -> 0.1
  | Some (centre, distance) ->
      let point = along start aim distance in
      let normal = along point centre (-1.) in
      let light = Float.max 0. (dot normal { x = 0.6; y = 0.; z = -0.8 }) in
      if bounces = 0 then light
      else
        let aim = along aim normal (-2. *. dot aim normal) in
        light +. (0.5 *. brightness point aim (bounces - 1))

let () =
  let size = int_of_string Sys.argv.(1) and sum = ref 0. in
  let place n = (float n /. float size) -. 0.5 in
  for row = 1 to size do
    for column = 1 to size do
      let aim = unit { x = place column; y = place row; z = 1. } in
      sum := !sum +. brightness { x = 0.; y = 0.; z = 0. } aim 3
    done
  done;
  Printf.printf "%.0f\n" (floor !sum)
